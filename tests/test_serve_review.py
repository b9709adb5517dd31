"""Corrections, filters, exports and the review file, through the page's calls."""

import io
import json
import sqlite3
from contextlib import closing

import openpyxl
import pytest
from fastapi.testclient import TestClient

from yaosu.errors import YaosuError
from yaosu.events import Result
from yaosu.schema import Schema
from yaosu.serve.app import create_app
from yaosu.serve.guard import Access
from yaosu.serve.review.store import Store

NEWS = "😀𠮷远山集团于3月5日以2.5亿元收购青禾科技， 又获补助 300万元。"
GRANT = {
    "name": "补助",
    "roles": [{"name": "获得方", "kind": "name"}, {"name": "数额", "kind": "money"}],
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new" / "review.sqlite"


@pytest.fixture
def client(extractor, path):
    with TestClient(create_app(extractor, path, Access()), "http://localhost/review") as started:
        yield started


def add(client, text=NEWS, **more):
    return client.post("documents", json={"text": text, **more}).json()["added"][0]


def span(words, text=NEWS):
    return {"start": text.index(words), "end": text.index(words) + len(words)}


def event(type, trigger, confidence=1.0, **roles):
    arguments = [{"role": role, **span(words)} for role, words in roles.items()]
    return {
        "type": type,
        "trigger": span(trigger),
        "confidence": confidence,
        "arguments": arguments,
    }


def save(client, number, *events, reviewed=False):
    revision = client.get(f"documents/{number}").json()["revision"]
    body = {"revision": revision, "reviewed": reviewed, "events": events}
    return client.put(f"documents/{number}", json=body)


def test_a_selection_gets_the_value_that_extraction_would_give(client):
    client.put("types", json=GRANT)
    number = add(client, date="2024-03-06")
    bought, granted = (
        event("收购", "收购", 收购日期="3月5日"),
        event("补助", "补助 ", 数额=" 300万元"),
    )
    bought, granted = save(client, number, bought, granted).json()["events"]
    [day], [amount] = bought["arguments"], granted["arguments"]
    assert (day["value"], day["qualifier"]) == ("2024-03-05", "year_inferred")
    assert (amount["text"], amount["value"], amount["unit"]) == ("300万元", 3_000_000, "元")
    assert granted["trigger"] == {"text": "补助", "page": None, **span("补助")}


def test_a_selected_cell_takes_its_own_columns_unit(client):
    table = "|股东名称|持股数量（股）|质押股数（万股）|\n|-|-|-|\n|远山集团|7,000|3,354|"
    file = {"file": ("a.md", table.encode())}
    text = client.post("http://localhost/v1/extract", files=file).json()["text"]
    [number] = client.post("documents", files=file).json()["added"]
    counts = [{"role": "受冻", **span(words, text)} for words in ("7,000", "3,354")]
    client.put("types", json={"name": "甲", "roles": [{"name": "受冻", "kind": "shares"}]})
    [saved] = save(client, number, {"type": "甲", "arguments": counts}).json()["events"]
    assert [argument["value"] for argument in saved["arguments"]] == [7_000, 33_540_000]


def test_sending_the_earlier_events_undoes_a_deletion(client):
    number = add(client)
    found = client.get(f"documents/{number}").json()["events"]
    assert found and save(client, number).json()["events"] == []
    assert save(client, number, *found).json()["events"] == found


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (event("没有的", "收购"), "unknown event type"),
        (event("收购", "收购", 没有的="远山"), "has no role"),
        (event("收购", " "), "only spaces"),
        (event("股权质押", "收购"), "has no trigger"),
        ({"type": "收购", "trigger": {"start": 5, "end": 500}}, "select 1 to"),
        ({"type": "收购"}, "event 1 has no trigger"),
    ],
)
def test_a_wrong_correction_changes_nothing(client, wrong, cause):
    number = add(client)
    before = client.get(f"documents/{number}").json()
    assert cause in save(client, number, wrong, reviewed=True).json()["error"]
    assert client.get(f"documents/{number}").json() == before


def test_neither_a_second_window_nor_a_second_upload_overwrites_work(client):
    number = add(client)
    saved = save(client, number, event("起诉", "收购")).json()
    assert client.put(f"documents/{number}", json={"revision": 0, "events": []}).status_code == 409
    assert client.post("documents", json={"text": NEWS}).json()["known"] == [number]
    assert client.get(f"documents/{number}").json() == saved
    client.delete(f"documents/{number}")
    assert client.get(f"documents/{number}").status_code == 404


def test_filters_order_the_list_and_choose_the_workbooks_rows(client):
    sure, unsure, empty, done = (add(client, id=name) for name in "abcd")
    sued = event("起诉", "收购", 0.6, **{"原告（公司）": "青禾科技"})
    save(client, sure, event("收购", "收购", 0.9, 收购公司="远山集团"))
    save(client, unsure, event("收购", "收购", 0.95, 收购公司="远山集团"), sued)
    save(client, empty)
    save(client, done, sued, reviewed=True)

    def listed(**filters):
        return [
            row["number"] for row in client.get("documents", params=filters).json()["documents"]
        ]

    assert listed() == [unsure, sure, empty, done]
    assert listed(state="open", most=1) == listed(below=0.7) == [unsure]
    assert listed(type="收购") == listed(company=" 遠山") == [sure, unsure]
    assert listed(type="收购", company="青禾") == listed(company="%") == []
    assert listed(state="reviewed") == [done]

    data = client.get("events.xlsx", params={"company": "青禾"}).content
    book = openpyxl.load_workbook(io.BytesIO(data))
    head, *rows = book["起诉"].values
    assert "收购" not in book.sheetnames
    assert [(row[0], row[head.index("confidence")]) for row in rows] == [("b", 0.6), ("d", 1)]


def test_a_review_covers_only_the_types_that_existed_then(client):
    assert "no document is marked" in client.get("labels.jsonl").json()["error"]
    early, late, _ = (add(client, id=name) for name in "abc")
    save(client, early, reviewed=True)
    client.put("types", json=GRANT)
    save(client, late, event("补助", "补助"), event("收购", "收购"), reviewed=True)
    first, second = map(json.loads, client.get("labels.jsonl").text.splitlines())
    assert "收购" in first["labelled"] and "补助" not in first["labelled"]
    assert second.pop("labelled")["补助"] == ["获得方", "数额"]
    assert Result.from_dict(second).to_dict() == second
    assert [found["type"] for found in second["events"]] == ["收购", "补助"]


def test_a_type_with_events_can_only_grow(client):
    def define(**changes):
        return client.put("types", json=GRANT | changes).status_code

    assert define(name="收购") == define(name="甲,乙") == define(roles=GRANT["roles"] * 2) == 422
    assert define() == 200
    number = add(client)
    save(client, number, event("补助", "补助"))
    assert define(roles=GRANT["roles"][:1]) == define(family="one") == 422
    assert define(roles=[*GRANT["roles"], {"name": "来源"}]) == 200
    assert client.delete("types", params={"name": "补助"}).status_code == 422
    save(client, number)
    client.delete("types", params={"name": "补助"})
    assert not any(kind["own"] for kind in client.get("types").json())


def test_the_file_opens_under_a_model_with_other_types(client, path, extractor):
    number = add(client)
    save(client, number, event("收购", "收购", 收购公司="远山集团"))
    store = Store(path, Schema({}))
    [kept] = store.get(number).corrected(store.schema()).events
    assert kept.get("收购公司").value == "远山集团"
    assert store.schema()["收购"].role("收购金额").kind == "money"


@pytest.mark.parametrize(
    ("change", "cause"),
    [("user_version = 2", "format 2.*Upgrade"), ("application_id = 0", "another program")],
)
def test_a_newer_or_foreign_file_is_refused_untouched(client, path, change, cause):
    add(client)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        db.execute(f"PRAGMA {change}")
    before = path.read_bytes()
    with pytest.raises(YaosuError, match=cause):
        Store(path, Schema({}))
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("notes " * 100)
    with pytest.raises(YaosuError, match=r"notes\.txt: file is not a database"):
        Store(tmp_path / "notes.txt", Schema({}))
