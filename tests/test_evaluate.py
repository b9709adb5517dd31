import json

import pytest

from yaosu.evaluate.metrics import contest_credit
from yaosu.labels.example import Label, Record


def write(path, *lines):
    path.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), "utf-8")
    return path


def scores(run, tmp_path, gold, predicted, *more):
    files = write(tmp_path / "gold.jsonl", *gold), write(tmp_path / "out.jsonl", *predicted)
    return run("evaluate", files[0], "--predictions", files[1], "--json", *more).lines[0]


def test_record_f1_on_the_worked_example(run, tmp_path):
    def pledge(*values, kind="股权质押"):
        roles = (
            ["质押方", "接收方", "质押金额", "质押开始日期"]
            if kind == "股权质押"
            else ["被冻结股东", "冻结金额"]
        )
        return {"event_type": kind, **dict(zip(roles, values, strict=False))}

    freeze = {"doc_id": "2", "content": "文", "events": [pledge(*"xy", kind="股权冻结")]}
    gold = {"doc_id": "1", "content": "文", "events": [pledge(*"1234"), pledge(*"1678")]}
    guess = {
        "doc_id": "1",
        "events": [pledge(*"1238"), pledge(*"12"), pledge("9", "10", kind="股权冻结")],
    }
    result = scores(run, tmp_path, [gold, freeze], [guess, freeze])
    # The second document labels the second type, and adds two hits to the example's four in eight.
    assert result["record_precision"] == result["record_recall"] == 6 / 10
    assert result["types"]["股权质押"]["roles"]["质押方"]["f1"] == 1


def test_contest_credit_looks_only_at_a_roles_first_mention_and_forgives_extras():
    def event(*pairs):
        return Record("中标", tuple(Label(*pair.split("=")) for pair in pairs))

    gold = [event("trigger=中标", "sub=甲", "amount=3亿")]
    assert contest_credit(gold, [event("trigger=中标", "sub=甲", "amount=3亿", "obj=丙")]).f1 == 1
    assert contest_credit(gold, [event("trigger=中标", "sub=乙", "sub=甲")]).hits == pytest.approx(
        1 / 3
    )
    assert contest_credit(gold, [event("sub=乙"), *gold]).precision == 0.5


def test_sentence_scores_count_offsets_and_only_labelled_types(run, tmp_path):
    def line(*events):
        text = "甲中标，甲收购乙。"
        marked = [
            {
                "type": kind,
                "mentions": [{"role": r, "span": [a, b], "word": text[a:b]} for r, a, b in spans],
            }
            for kind, spans in events
        ]
        return {"id": "1", "content": text, "events": marked}

    gold = line(("中标", [("trigger", 1, 3), ("sub", 0, 1)]))
    guess = line(("中标", [("trigger", 1, 3), ("sub", 4, 5)]), ("收购", [("trigger", 5, 7)]))
    result = scores(run, tmp_path, [gold], [guess], "--errors", "errors.jsonl")
    assert (result["contest_f1"], result["trigger_f1"], result["argument_f1"]) == (1, 1, 0)
    errors = map(json.loads, (tmp_path / "errors.jsonl").read_text("utf-8").splitlines())
    assert sorted((e["error"], e["role"]) for e in errors) == [
        ("extra", "中标方"),
        ("missed", "中标方"),
    ]


def test_false_alarms_and_recall_find_their_texts_by_id(run, tmp_path):
    bid = "白鹭电气中标南岭电网采购项目，中标金额2.3亿元。"
    texts = [bid, "今天多云。", bid, "明天有雨。", "后天放晴。"]
    news = write(
        tmp_path / "news.jsonl", *({"id": f"n{i}", "text": t} for i, t in enumerate(texts))
    )
    labels = [{"id": f"n{i}", "types": ["中标"] if i < 2 else []} for i in range(5)]
    gold = write(tmp_path / "gold.jsonl", *labels)
    result = run("evaluate", gold, "--inputs", news, "--json").lines[0]
    assert (result["recall"], result["false_alarms"]) == (1 / 2, 1 / 3)
    assert "recall 0.5000" in run("evaluate", gold, "--inputs", news).stdout


def test_a_record_score_on_values_leaves_out_plans(run, tmp_path):
    def event(status, value):
        count = {"role": "质押金额", "text": "3万", "start": 0, "end": 2, "value": value}
        return {"type": "股权质押", "status": status, "arguments": [count]}

    gold = {"file": "a.pdf", "events": [{"type": "股权质押", "质押金额": 30000}]}
    guess = {"id": "a.pdf", "text": "3万", "events": [event("planned", 1), event("done", 30000)]}
    assert scores(run, tmp_path, [gold], [guess])["record_f1"] == 1


def test_predictions_for_other_documents_are_refused(run, tmp_path):
    gold = write(tmp_path / "gold.jsonl", {"id": "1", "text": "文", "events": []})
    guess = write(tmp_path / "out.jsonl", {"id": "2", "text": "文", "events": []})
    done = run("evaluate", gold, "--predictions", guess)
    assert done.returncode == 2
    assert "no prediction has the id" in done.stderr
