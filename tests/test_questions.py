"""The three questions, each asked alone."""

import pytest
from filings import filing

import yaosu

TWO = "<p>澄江药业以4.5亿元收购禾丰生物。</p>白鹭电气以2亿元收购远帆物流。"


def test_types_triggers_and_arguments(extractor):
    asking = extractor.ask(TWO)
    assert asking.types()["收购"] > 0.5
    assert "中标" not in asking.types()
    triggers = asking.triggers("acquisition")
    assert [TWO[t.start : t.end] for t in triggers] == ["收购", "收购"]
    found = [{a.role: a.value for a in asking.arguments("收购", t)} for t in triggers]
    assert found == [
        {"收购公司": "澄江药业", "收购金额": 450_000_000, "被收购公司": "禾丰生物"},
        {"收购公司": "白鹭电气", "收购金额": 200_000_000, "被收购公司": "远帆物流"},
    ]
    span = triggers[1].start, triggers[1].end
    assert asking.arguments("收购", span) == asking.arguments("收购", triggers[1])


def test_a_filings_counts_are_its_triggers(extractor):
    body = "股东周明远先生于2018年5月21日通过大宗交易减持公司股份200万股。"
    asking = extractor.ask(filing("关于股东减持股份的公告", body))
    assert "股东减持" in asking.types()
    assert [trigger.text for trigger in asking.triggers("股东减持")] == ["200万"]
    assert "周明远" in [argument.value for argument in asking.arguments("股东减持", "200万")]


def test_a_one_record_type_needs_no_trigger(extractor):
    body = "公司董事长周明远先生因病于2018年5月21日不幸逝世，享年61岁。"
    arguments = extractor.ask(filing("关于董事长逝世的公告", body)).arguments("高层死亡")
    assert "周明远" in [argument.value for argument in arguments]


def test_an_empty_text_has_no_answers(extractor):
    assert (extractor.ask("").types(), extractor.ask("").triggers("收购")) == ({}, [])


@pytest.mark.parametrize(
    ("kind", "trigger", "message"),
    [
        ("收购", "收购", "occurs 2 times"),
        ("收购", (5, 500), "no span"),
        ("收购", None, "needs a trigger"),
        ("高层死亡", (0, 2), "has no trigger"),
        ("收买", (0, 2), "unknown event type"),
    ],
)
def test_a_wrong_question_says_why(extractor, kind, trigger, message):
    with pytest.raises(yaosu.YaosuError, match=message):
        extractor.ask(TWO).arguments(kind, trigger)
