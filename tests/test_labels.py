"""The data sets' formats and our own, the `labelled` key, and faults."""

import json

import pytest

from yaosu.errors import InputError
from yaosu.events import Argument, Event, Result, Trigger
from yaosu.labels.example import Label, Record
from yaosu.labels.load import every_role, load_examples
from yaosu.schema import builtin_schema

SCHEMA = builtin_schema()
TEXT = "远山集团投资青禾科技"


@pytest.fixture
def load(tmp_path):
    def load(*items, encoding="utf-8"):
        lines = [i if isinstance(i, str) else json.dumps(i, ensure_ascii=False) for i in items]
        (tmp_path / "a.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
        return load_examples(tmp_path / "a.jsonl", SCHEMA)

    return load


def fewfc(type="投资", role="sub", span=(0, 4), **more):
    mentions = [
        {"word": "投资", "span": [4, 6], "role": "trigger"},
        {"word": "远山集团", "span": span, "role": role},
    ]
    return {"content": TEXT, "events": [{"type": type, "mentions": mentions}], **more}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_fewfc_codes_become_role_names(load, encoding):
    (example,) = load(fewfc(id="s1"), encoding=encoding)
    labels = Label("trigger", "投资", (4, 6)), Label("投资方", "远山集团", (0, 4))
    assert example.records == (Record("投资", labels),)
    assert (example.document.id, example.document.text, example.format) == ("s1", TEXT, "fewfc")


def test_ccks_is_capped_at_five_events(load):
    event = {"event_type": "股权质押", "event_id": "1", "质押方": "远山集团", "接收方": ""}
    few, many = load(*({"doc_id": n, "content": TEXT, "events": [event] * n} for n in (4, 5)))
    assert few.records[0] == Record("股权质押", (Label("质押方", "远山集团"),))
    assert (few.document.id, few.format, few.capped, many.capped) == ("4", "ccks", False, True)


def test_chfinann_pledge_with_a_release_date_is_a_release(load):
    pledge = {"Pledger": "林远", "PledgedShares": "500股", "ReleasedDate": None}
    release = pledge | {"ReleasedDate": "2024年3月5日"}
    events = [[0, "EquityPledge", pledge], [1, "EquityPledge", release]]
    item = {"sentences": ["甲", "乙"], "recguid_eventname_eventdict_list": events}
    (example,) = load([["SZ1", item]])
    assert (example.document.id, example.document.text) == ("SZ1", "甲\n乙")
    assert [record.type for record in example.records] == ["股权质押", "股权解除质押"]
    assert example.records[1].get("解除股数").text == "500"


def test_output_lines_are_labels_and_error_lines_are_not(load):
    event = Event("投资", (Argument("投资方", "远山集团", 0, 4),), Trigger("投资", 4, 6))
    line = Result("a", None, "m", TEXT, events=(event,)).to_dict()
    (example,) = load({"id": "b", "error": "empty"}, line, fewfc(skip="unclear"))
    assert (example.format, example.records) == ("yaosu", load(fewfc())[0].records)


def test_values_and_types_may_only_name_their_document(load):
    event = {"type": "股权质押", "质押金额": 500, "接收方": None}
    (example,) = load({"file": "a.pdf", "events": [event]})
    assert example.records == (Record("股权质押", (Label("质押金额", "500"),)),)
    assert (example.format, example.inline, example.document.id) == ("values", False, "a.pdf")
    (example,) = load({"id": "n1", "types": ["投资"]})
    assert (example.format, example.records) == ("types", (Record("投资", ()),))


def test_a_file_labels_what_occurs_in_it(load):
    empty = {"text": "今日无事", "events": []}
    assert [e.labelled for e in load(fewfc(), empty)] == [{"投资": {"投资方"}}] * 2
    assert load(empty)[0].labelled == every_role(SCHEMA)


def test_the_labelled_key(load):
    listed, narrow = load(fewfc(labelled=["投资"]), fewfc(labelled={"投资": ["日期"]}))
    assert listed.labelled == {"投资": every_role(SCHEMA)["投资"]}
    assert narrow.labelled == {"投资": {"日期"}}


def test_a_listed_new_type_labels_the_roles_that_the_file_gives_it(load):
    assert load(fewfc("入股", "股东", labelled=["入股"]))[0].labelled == {"入股": {"股东"}}


def test_every_fault_is_reported_at_once_with_its_line(load):
    cases = [
        (fewfc(span=(1, 5)), "the text at [1, 5] is '山集团投'"),
        (fewfc(span=(-10, 4)), "offsets count characters from 0"),
        (fewfc(role="买方"), "投资 has no role '买方'"),
        ('{"text": ', "not valid JSON"),
        ("7", "not a JSON object"),
        ({"text": TEXT}, 'no "events"'),
        ({"text": TEXT, "events": None}, "must be a list of objects"),
        ({"text": 7, "events": []}, "not a string"),
        ({"text": TEXT, "events": [{"mentions": []}]}, "the key 'type' is missing"),
        ({"text": TEXT, "events": [{"event_type": "入股"}]}, "ccks name '入股'"),
        (fewfc(labelled={"投资": "投资方"}), "a list of roles"),
    ]
    with pytest.raises(InputError) as caught:
        load(fewfc(), "", *(item for item, _ in cases))
    faults = zip(str(caught.value).split("\n"), cases, strict=True)
    for number, (fault, (_, cause)) in enumerate(faults, 3):
        assert f"a.jsonl, line {number}: " in fault
        assert cause in fault


def test_a_long_list_of_faults_ends_with_a_count(load):
    with pytest.raises(InputError, match=r"line 20: .*\n… and 5 more$"):
        load(*["7"] * 25)


def test_faults_of_a_whole_file(load, tmp_path):
    with pytest.raises(InputError, match="mixes the formats"):
        load(fewfc(), {"id": "n1", "types": []})
    with pytest.raises(InputError, match="holds no labelled items"):
        load()
    with pytest.raises(InputError, match="line 2: not valid JSON"):
        load("[", "{,")
    with pytest.raises(InputError, match=r"none\.jsonl: cannot be read"):
        load_examples(tmp_path / "none.jsonl", SCHEMA)
