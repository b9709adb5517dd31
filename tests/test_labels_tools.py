"""Exports of doccano and Label Studio, in the shapes that their exporters write."""

import json
from zipfile import ZipFile

import pytest

from yaosu.errors import InputError
from yaosu.labels.load import load_examples
from yaosu.schema import builtin_schema

SCHEMA = builtin_schema()
TEXT = "📈𠮷田科技一季度增长35%，二季度下降8%"
ONE = [("𠮷田科技", "业绩.公司"), ("增长", "业绩.trigger"), ("35%", "业绩.幅度")]
TWO = [*ONE, ("下降", "业绩．触发词"), ("8%", "业绩.幅度")]
LINKS = [(1, 0), (1, 2), (0, 3), (3, 4)]
FIRST = ("业绩", [("trigger", "增长"), ("公司", "𠮷田科技"), ("幅度", "35%")])
SECOND = ("业绩", [("trigger", "下降"), ("公司", "𠮷田科技"), ("幅度", "8%")])


def units(text):
    return len(text.encode("utf-16-le")) // 2


def at(word, text, size):
    start = size(text[: text.index(word)])
    return start, start + size(word)


def line(marks, links=None, text=TEXT, id=1):
    spans = [[*at(word, text, units), name] for word, name in marks]
    if links is None:
        return {"id": id, "text": text, "label": spans, "Comments": []}
    entities = [
        {"id": 10 + n, "label": name, "start_offset": start, "end_offset": end}
        for n, (start, end, name) in enumerate(spans)
    ]
    relations = [{"id": 1, "from_id": 10 + a, "to_id": 10 + b, "type": "有"} for a, b in links]
    return {"id": id, "text": text, "entities": entities, "relations": relations, "Comments": []}


def annotation(marks, links=(), text=TEXT, size=len, **more):
    result = []
    for n, (word, name) in enumerate(marks):
        start, end = at(word, text, size)
        value = {"start": start, "end": end, "text": word.replace("\n", "\\n"), "labels": [name]}
        result.append({"id": f"r{n}", "type": "labels", "from_name": "label", "value": value})
    result += [{"type": "relation", "from_id": f"r{a}", "to_id": f"r{b}"} for a, b in links]
    return {"result": result, "was_cancelled": False, "ground_truth": False, **more}


def task(*annotations, text=TEXT, **more):
    return {"id": 7, "data": {"text": text}, "annotations": annotations, **more}


def jsonl(items):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)


@pytest.fixture
def load(tmp_path):
    def load(*items):
        path = tmp_path / "export.json"
        path.write_text(json.dumps(items) if "data" in items[0] else jsonl(items), "utf-8")
        return load_examples(path, SCHEMA)

    return load


def events(example):
    for label in (label for record in example.records for label in record.labels):
        assert example.document.text[slice(*label.span)] == label.text
    return [(r.type, [(x.role, x.text) for x in r.labels]) for r in example.records]


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (line(ONE), [FIRST]),
        (line(ONE) | {"events": []}, [FIRST]),
        (line(TWO, LINKS), [FIRST, SECOND]),
        (task(annotation(ONE)), [FIRST]),
        (task(annotation(TWO, LINKS)), [FIRST, SECOND]),
        (task(annotation(TWO, LINKS, size=units)), [FIRST, SECOND]),
    ],
)
def test_spans_after_emoji_and_rare_characters_become_events(load, item, expected):
    (example,) = load(item)
    assert events(example) == expected
    assert (example.format, example.labelled) == ("yaosu", {"业绩": {"公司", "幅度"}})


def test_a_type_with_an_anchor_has_an_event_for_each(load):
    marks = [(" 林远", "股权质押.质押方"), *((n, "股权质押.质押金额") for n in ("500股", "80股"))]
    (example,) = load(line(marks, [(0, 1), (0, 2)], text="股东 林远质押500股和80股"))
    assert events(example) == [
        ("股权质押", [("质押金额", n), ("质押方", "林远")]) for n in ("500股", "80股")
    ]


def test_two_types_need_no_relations(load):
    (example,) = load(line([*ONE, ("下降", "减持.trigger")]))
    assert events(example) == [FIRST, ("减持", [("trigger", "下降")])]


def test_doccano_faults(load):
    cases = [
        (line(TWO), "'8%' could belong to any of 2 events"),
        (line([("增长", "业绩")]), "not of the form type.role"),
        (line([]) | {"label": [[1, 4, "业绩.公司"]]}, "[1, 4] is not a span"),
        (line([]) | {"label": [[4, 99, "业绩.公司"]]}, "[4, 99] is not a span"),
        (line([]) | {"label": ["利好"]}, "export a sequence labelling project"),
        (line([("增长", "投资.trigger"), ("8%", "投资.幅度")], id=2), "has no role '幅度'"),
        (line([("8%", "业绩.幅度")], id=3), "needs one trigger"),
        (line([("增长", "破产清算.trigger")], id=4), "has no triggers"),
    ]
    with pytest.raises(InputError) as caught:
        load(*(item for item, _ in cases))
    faults = str(caught.value).split("\n")
    for number, (_, cause) in enumerate(cases, 1):
        assert any(f"line {number}" in fault and cause in fault for fault in faults)


def test_a_doccano_archive_has_a_file_for_each_member(tmp_path, caplog):
    def load(**members):
        with ZipFile(tmp_path / "export.zip", "w") as archive:
            for name, lines in members.items():
                archive.writestr(f"{name}.jsonl", jsonl(lines))
        return load_examples(tmp_path / "export.zip", SCHEMA)

    quiet = line([], text="今日无事", id=2)
    found = load(admin=[line([]), quiet], lin=[line(ONE), quiet], wu=[line([]), quiet])
    assert [events(example) for example in found] == [[FIRST], []]
    assert "1 of 2 texts have no spans" in caplog.text
    with pytest.raises(InputError, match=r"wu\.jsonl, line 1: .*lin\.jsonl, line 1 labels this"):
        load(lin=[line(ONE)], wu=[line(ONE[:2])])


def test_only_finished_tasks_count(load, caplog):
    found = load(
        task(annotation(ONE, was_cancelled=True)),
        task(predictions=[annotation(ONE)], drafts=[annotation(ONE)]),
        task(annotation([])),
        task(annotation(ONE), annotation([], was_cancelled=True)),
    )
    assert [events(example) for example in found] == [[], [FIRST]]
    assert "left out 2 of 4 tasks" in caplog.text


def test_ground_truth_wins_and_then_the_latest(load):
    old, new = (annotation(m, updated_at=f"2024-0{n}-01T00:00:00Z") for n, m in [(1, []), (2, ONE)])
    latest, true = load(task(new, old), task(old | {"ground_truth": True}, new))
    assert (events(latest), events(true)) == ([FIRST], [])


def test_a_region_over_a_line_break_in_a_field_of_any_name(load):
    text = "远山\n集团停产"
    item = task(annotation([("远山\n集团", "停产.公司")], text=text), data={"新闻": text})
    assert events(load(item)[0]) == [("停产", [("公司", "远山\n集团")])]


def test_label_studio_faults(load):
    with pytest.raises(InputError, match=r"item 1 \(id 7\): 业绩\.幅度 is '35%', which is not"):
        load(task(annotation(ONE), text="据悉，" + TEXT))
    with pytest.raises(InputError, match="export as JSON"):
        load({"id": 1, "text": TEXT, "label": [], "annotation_id": 3})
