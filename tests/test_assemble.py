"""Assembly from findings written out by hand, so that each rule is tested without a model."""

import numpy as np
import pytest
from filings import ISSUER, filing

from yaosu.assemble.arguments import Speller
from yaosu.assemble.events import assemble
from yaosu.assemble.meta import describe
from yaosu.assemble.status import status_at
from yaosu.document import Document
from yaosu.events import Argument, Event
from yaosu.model.cascade import Finding
from yaosu.model.decode import Ballot, Mention, find_spans, listed
from yaosu.model.reading import Roles
from yaosu.prepare.prepared import prepare
from yaosu.schema import builtin_schema

SCHEMA = builtin_schema()


def events(text, *found, **settings):
    return [
        {"type": event.type} | {a.role: a.value for a in event.arguments}
        for event in assembled(text, *found, **settings)
    ]


def assembled(text, *found, link=-1.0, rows=(), meta=None, sure=0.9):
    """Each of `found` is (type, anchor, "role=words role=words"). `words#2` is its second place."""
    document, prepared = Document(text, meta=meta or {}), prepare(text)

    def mention(words):
        words, _, nth = words.partition("#")
        start = -1
        for _ in range(int(nth or 1)):
            start = prepared.copy.text.index(words, start + 1)
        return Mention(start, start + len(words), 0.9, 0)

    findings = []
    for kind, anchor, roles in found:
        mentions = [(role, mention(words)) for role, words in (r.split("=") for r in roles.split())]
        links = np.full((len(mentions), len(mentions)), link, dtype=np.float32)
        findings.append(
            Finding(SCHEMA[kind], sure, anchor and mention(anchor), Roles(mentions, links), 0)
        )
    speller = Speller(document, prepared, describe(document, prepared)[1], lambda _: None)
    return assemble(findings, rows, SCHEMA, SCHEMA.types, speller)


def test_a_value_is_less_sure_than_its_event_and_both_are_tempered():
    [event] = assembled("甲公司中标了。", ("中标", "中标", "中标方=甲公司"))
    assert (event.confidence, event.arguments[0].confidence) == (0.772, 0.691)


@pytest.mark.parametrize(
    ("roles", "sure", "count"),
    [("投资金额=数千亿元", 0.7, 0), ("投资金额=数千亿元", 0.95, 1), ("投资方=甲公司", 0.7, 1)],
)
def test_a_doubtful_event_needs_more_than_a_sum(roles, sure, count):
    text = "甲公司说各地有数千亿元投资规模的项目开工。"
    assert len(events(text, ("投资", "投资", roles), sure=sure)) == count


@pytest.mark.parametrize("link", [-1.0, 1.0])
def test_lists_of_one_length_pair_off_and_share_the_rest(link):
    text = "甲公司和乙公司分别中标丙局的项目3亿元和5亿元。"
    found = (
        "中标",
        "中标",
        "中标方=甲公司 中标方=乙公司 招标方=丙局 中标金额=3亿元 中标金额=5亿元",
    )
    assert events(text, found, link=link) == [
        {"type": "中标", "中标方": "甲公司", "招标方": "丙局", "中标金额": 300_000_000},
        {"type": "中标", "中标方": "乙公司", "招标方": "丙局", "中标金额": 500_000_000},
    ]


def test_fillers_that_the_model_links_stay_one_event():
    found = ("中标", "中标", "中标方=甲公司 中标方=乙公司 中标金额=3亿元")
    assert len(events("甲公司与乙公司联合中标3亿元项目。", found, link=1.0)) == 1


def test_one_count_spelled_two_ways_is_one_record():
    text = filing("关于股东股份质押的公告", "周明远质押1000万股。该10,000,000股质押给江州证券。")
    found = [("股权质押", "1000万", "质押方=周明远"), ("股权质押", "10,000,000", "接收方=江州证券")]
    assert events(text, *found) == [
        {"type": "股权质押", "质押方": "周明远", "接收方": "江州证券", "质押金额": 10_000_000}
    ]


def test_equal_counts_on_different_days_stay_apart_and_their_total_is_dropped():
    body = "周明远5月2日减持100股，5月3日减持100股，合计200股。"
    found = [
        ("股东减持", "100", "减持的股东=周明远 减持结束日期=5月2日"),
        ("股东减持", "100#2", "减持结束日期=5月3日"),
        ("股东减持", "200", "减持的股东=周明远"),
    ]
    result = events(filing("关于股东减持的公告", body), *found)
    assert [(e["减持的股东"], e["减持金额"], e["减持开始日期"]) for e in result] == [
        ("周明远", 100, "2018-05-02"),
        ("周明远", 100, "2018-05-03"),
    ]


def test_a_period_gives_both_its_ends():
    found = ("股东增持", "500", "增持的股东=周明远 增持结束日期=6月11日")
    [event] = events("周明远于2019年5月27日至6月11日增持500股。", found)
    assert (event["增持开始日期"], event["增持结束日期"]) == ("2019-05-27", "2019-06-11")


def test_prose_adds_to_the_table_row_that_it_retells():
    text = filing("关于股东股份质押的公告", "周明远向江州证券质押300股。")
    at = text.index("300")
    row = Event("股权质押", (Argument("质押金额", "300", at, at + 3, value=300),))
    found = ("股权质押", "300", "质押方=周明远")
    assert events(text, found, rows=[row]) == [
        {"type": "股权质押", "质押方": "周明远", "质押金额": 300}
    ]


def counts(title, body, *found):
    result = events(filing(title, body), *found)
    return [(e["type"], e.get("质押方"), e[SCHEMA[e["type"]].anchor]) for e in result]


def test_the_pledge_now_released_is_not_a_new_one():
    body = "周明远于2018年4月2日质押300股，2018年5月21日解除质押。"
    pledge = ("股权质押", "300", "质押方=周明远 质押开始日期=2018年4月2日")
    release = ("股权解除质押", "300", "质押方=周明远 解除日期=2018年5月21日")
    assert counts("关于解除质押的公告", body, pledge, release) == [("股权解除质押", "周明远", 300)]


@pytest.mark.parametrize(
    ("title", "kept"), [("股权质押公告", [500]), ("股权质押公告（补发）", [300, 500])]
)
def test_an_old_pledge_is_history_unless_it_is_disclosed_late(title, kept):
    body = "周明远于2017年4月2日质押300股，于2018年5月21日质押500股。"
    old = ("股权质押", "300", "质押方=周明远 质押开始日期=2017年4月2日")
    new = ("股权质押", "500", "质押方=周明远 质押开始日期=2018年5月21日")
    assert [count for _, _, count in counts(title, body, old, new)] == kept


def test_an_old_row_of_a_flattened_table_is_no_history():
    body = "质押股数 质押开始日期\n林小溪 9000000 2016年10月21日\n林小溪 4100000 2018年2月7日"
    rows = [("9000000", "2016年10月21日"), ("4100000", "2018年2月7日")]
    found = [("股权质押", count, f"质押方=林小溪 质押开始日期={day}") for count, day in rows]
    pledges = events(filing("关于股份质押的公告", body), *found)
    assert [pledge["质押金额"] for pledge in pledges] == [9_000_000, 4_100_000]


def test_a_row_without_a_holder_takes_the_one_above():
    body = "股东 减持股数\n林小溪 1100 林小溪 1300 周远帆 1700 1900"
    holders = {"1100": "减持的股东=林小溪", "1300": "减持的股东=林小溪#2"}
    holders |= {"1700": "减持的股东=周远帆", "1900": ""}
    found = [("股东减持", count, holder) for count, holder in holders.items()]
    sales = events(filing("关于股东减持股份的公告", body), *found)
    assert [sale["减持的股东"] for sale in sales] == ["林小溪", "林小溪", "周远帆", "周远帆"]


def test_a_joint_pledge_is_split_where_the_holders_totals_settle_it():
    body = "周明远、林海峰质押650股。周明远累计质押500股，林海峰累计质押150股。"
    found = [("股权质押", "650", "质押方=周明远"), ("累计质押", "500", "质押方=周明远#2")]
    result = counts("股权质押公告", body, *found, ("累计质押", "150", "质押方=林海峰#2"))
    assert [row[1:] for row in result if row[0] == "股权质押"] == [("周明远", 500), ("林海峰", 150)]


def test_a_flattened_tables_cost_cell_and_summary_are_not_records():
    body = "周明远累计增持90000股。股东 均价 股数 金额 周明远 19.59 30000 587700"
    found = [("股东增持", count, "增持的股东=周明远") for count in ("90000", "30000", "587700")]
    assert [count for _, _, count in counts("关于股东增持的公告", body, *found)] == [30000]


def test_mentions_vote_and_the_signature_fills_what_is_missing():
    text = filing("关于破产清算的公告", "东湖法院移送后，江州法院受理。江州法院已指定管理人。")
    found = ("破产清算", None, "受理法院=东湖法院 受理法院=江州法院 受理法院=江州法院#2")
    assert events(text, found) == [
        {"type": "破产清算", "公司名称": ISSUER, "受理法院": "江州法院", "公告时间": "2018-05-23"}
    ]


def test_repeated_triggers_merge_in_a_filing_and_nowhere_else():
    body = "甲公司中标丙局项目。甲公司本次中标3亿元。"
    found = [
        ("中标", "中标", "中标方=甲公司 招标方=丙局"),
        ("中标", "中标#2", "中标方=甲公司#2 中标金额=3亿元"),
    ]
    assert len(events(body, *found)) == 2
    assert events(filing("重大项目公告", body), *found) == [
        {"type": "中标", "中标方": "甲公司", "招标方": "丙局", "中标金额": 300_000_000}
    ]


def test_a_covered_type_is_dropped_only_for_the_same_fact():
    found = [
        ("收购", "收购", "收购公司=甲公司 被收购公司=乙公司"),
        ("投资", "收购", "投资方=甲公司 被投资方=乙公司"),
        ("投资", "增资", "投资方=甲公司 被投资方=丙公司"),
    ]
    result = events("甲公司收购乙公司，并向丙公司增资。", *found)
    assert [(e["type"], e.get("被投资方")) for e in result] == [("收购", None), ("投资", "丙公司")]


def test_a_trigger_alone_is_a_fragment():
    assert events("市场上的收购很多。", ("收购", "收购", "")) == []


def test_a_date_column_supplies_the_year():
    found = ("中标", "中标", "中标方=甲公司 中标日期=7月9日")
    assert (
        events("7月9日甲公司中标。", found, meta={"date": "2021/7/10 08:30"})[0]["中标日期"]
        == "2021-07-09"
    )
    assert events("7月9日甲公司中标。", found)[0]["中标日期"] is None


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("股东于5月2日[减持]100万股", "done"),
        ("股东拟[减持]不超过100万股", "planned"),
        ("股东计划在六个月内减持不超过[100万]股", "planned"),
        ("股东原计划减持200万股,现已累计减持[100万]股", "done"),
        ("本次减持计划期间,股东减持[100万]股", "done"),
        ("股东将其持有的[100万]股质押给江州证券", "done"),
        ("股东将于6月1日质押[100万]股", "planned"),
        ("公司决定终止[收购]禾丰生物", "cancelled"),
        ("公司[收购]禾丰生物事项终止", "cancelled"),
        ("公司终止了原合同,另行[收购]禾丰生物", "done"),
        ("虚拟现实公司[收购]禾丰生物", "done"),
        ("公司预[中标]道路工程", "planned"),
    ],
)
def test_status(sentence, status):
    anchor = sentence.index("["), sentence.index("]") - 1
    assert status_at(sentence.replace("[", "").replace("]", ""), anchor) == status


def spans(size, starts, ends, offsets=None, text="字" * 200, kind="name"):
    logits = np.full((2, size), -9.0, dtype=np.float32)
    for row, marks in enumerate((starts, ends)):
        logits[row, list(marks)] = list(marks.values())
    offsets = np.arange(size) if offsets is None else offsets
    return [(m.start, m.end) for m in find_spans([Ballot(1, *logits)], text, offsets, kind, 0.0)]


def test_a_start_never_takes_the_next_spans_end():
    assert spans(20, {0: 3, 10: 3}, {3: 2, 14: 8}) == [(0, 4), (10, 15)]


def test_an_overlong_span_is_repaired_with_a_nearer_end():
    assert spans(200, {0: 5}, {6: -1, 150: 9}) == [(0, 7)]


def test_a_count_stays_in_its_cell():
    assert spans(18, {0: 5}, {4: 1, 17: 4}, text="30000 19.59 587700", kind="shares") == [(0, 5)]


def test_a_count_that_stands_free_is_never_cut():
    assert spans(9, {2: 5}, {5: 5}, text="是705600 1", kind="shares") == [(1, 7)]
    assert spans(16, {1: 5}, {5: 5}, text=":2,500,000,100%。", kind="shares") == [(1, 10)]
    assert spans(12, {1: 5}, {6: 5}, text="是7056002018年", kind="shares") == [(1, 7)]


def test_a_span_does_not_cross_skipped_text():
    assert spans(10, {2: 5}, {7: 5}, np.r_[0:5, 50:55]) == []


@pytest.mark.parametrize(
    ("text", "edge", "names"),
    [
        ("白鹭电气、南岭建工", -9, ["白鹭电气", "南岭建工"]),
        ("白鹭电气和南岭建工", -1, ["白鹭电气", "南岭建工"]),
        ("江州市泰和药业公司", -9, ["江州市泰和药业公司"]),
    ],
)
def test_a_list_of_names_is_parted(text, edge, names):
    ballot = Ballot(1, np.full(9, edge), np.full(9, edge))
    assert [text[m.start : m.end] for m in listed(Mention(0, 9, 1.0, 0), [ballot], text)] == names
