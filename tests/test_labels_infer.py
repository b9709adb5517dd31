"""New types worked out from their labels."""

import pytest

from yaosu.document import Document
from yaosu.errors import InputError
from yaosu.labels.example import Example, Label, Record
from yaosu.labels.infer import schema_for
from yaosu.schema import builtin_schema, parse_schema

KNOWN = builtin_schema()


def infer(*events, type="分红"):
    records = tuple(Record(type, tuple(Label(*pair) for pair in e.items())) for e in events)
    return schema_for([Example(Document("", "1", "a.jsonl, line 1"), records, {})], KNOWN)


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (["2024年3月5日", "2024-03-05", "３月５日"], "date"),
        (["2023年", "2024年度"], "date"),
        (["35%", "百分之五"], "ratio"),
        (["1.5元/股"], "price"),
        (["2.25億元", "500万美元", "3亿", "若干"], "money"),
        (["3,000万股"], "shares"),
        (["12", "3人"], "count"),
        (["远山集团", "青禾科技有限公司"], "name"),
        (["现金", "35%"], "text"),
    ],
)
def test_a_role_has_the_kind_of_most_of_its_fillers(texts, kind):
    assert infer(*({"某项": text} for text in texts))["分红"].role("某项").kind == kind


def test_triggers_choose_the_family_and_old_types_stay():
    schema = infer({"trigger": "派发", "方式": "现金"})
    assert (schema["分红"].family, [r.name for r in schema["分红"].roles]) == ("sentence", ["方式"])
    assert list(schema)[:-1] == list(KNOWN)
    assert infer({"方式": "现金"})["分红"].family == "one"


@pytest.mark.parametrize(
    ("role", "text", "kind", "slot"),
    [
        ("质押金额", "500万元", "money", "money"),
        ("质押金额", "500万股", "shares", "shares"),
        ("投资方", "林远", "name", "sub"),
        ("sub-org", "远山", "name", "sub-org"),
        ("回购股数", "3,354", "shares", "shares"),
    ],
)
def test_a_known_role_lends_its_slot_and_kind(role, text, kind, slot):
    made = infer({role: text})["分红"].role(role)
    assert (made.kind, made.slot) == (kind, slot)


@pytest.mark.parametrize("roles", [("投资方", "中标方"), ("投资方", "sub"), ("sub", "投资方")])
def test_no_two_roles_share_a_slot(roles):
    schema = infer(dict.fromkeys(roles, "远山集团"))
    assert len({role.slot for role in schema["分红"].roles}) == 2
    assert parse_schema(schema.to_dict()) == schema


def test_a_known_type_gets_no_new_roles():
    with pytest.raises(InputError, match=r"line 1: 投资 has no role '买方'\. Use one of 投资方"):
        infer({"买方": "远山集团"}, type="投资")
