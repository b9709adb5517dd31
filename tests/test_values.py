from datetime import date
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yaosu.prepare.clean import fold
from yaosu.schema import Kind
from yaosu.values import Value, find_dates, find_period, find_unit, read_value

TODAY = date(2019, 1, 10)
PIECES = [
    *"0123456789,. -/~%‰()年月日至万亿千百十点一二两〇o股元角余几成|",
    "2019",
    "9999",
    "不超过",
]
PIECES += ["分之", "美元", "去年", "同年", "三季度", "2019年1月3日", "今日", "٣", "1" * 40]
jumble = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def read(kind, marked, **more):
    """`marked` has the span in square brackets, or is all span."""
    before, text, after = marked.replace("]", "[").split("[") if "[" in marked else ("", marked, "")
    return read_value(kind, fold(text), before=fold(before), after=fold(after), **more)


@pytest.mark.parametrize(
    ("kind", "marked", "expected"),
    [
        ("shares", "3,354万股", Value(33_540_000, "股")),
        ("shares", "质押[3,354]万股", Value(33_540_000, "股")),
        ("shares", "质押[300]万科A", Value(300, "股")),
        ("shares", "１，２００．５万股", Value(12_005_000, "股")),
        ("shares", "1亿2000万股", Value(120_000_000, "股")),
        ("shares", "2700 万", Value(27_000_000, "股")),
        ("shares", "拟减持不超过[1170万]股", Value(11_700_000, "股", None, "at_most")),
        ("shares", "[1.25亿]余股", Value(125_000_000, "股", None, "at_least")),
        ("shares", "1800万元[3438197]", Value(3_438_197, "股")),
        ("shares", "60%", Value()),
        ("shares", "万股", Value()),
        ("money", "1.2万亿", Value(1_200_000_000_000, "元")),
        ("money", "1.1亿元", Value(110_000_000, "元")),
        ("money", "人民币伍仟万元整", Value(50_000_000, "元")),
        ("money", "肆亿零捌佰玖拾玖万贰仟玖佰玖拾陆元", Value(408_992_996, "元")),
        ("money", "一千一百四十七元五角", Value(1147.5, "元")),
        ("money", "一万五", Value(15_000, "元")),
        ("money", "三点五亿美金", Value(350_000_000, "美元")),
        ("money", "代價為港幣[8.6億元]", Value(860_000_000, "港元")),
        ("money", "500万元港币", Value(5_000_000, "港元")),
        ("money", "约合人民币[64亿元]", Value(6_400_000_000, "元", None, "about")),
        ("money", "签约[3亿元]", Value(300_000_000, "元")),
        ("money", "[14亿元]左右", Value(1_400_000_000, "元", None, "about")),
        ("money", "超亿元", Value(100_000_000, "元", None, "at_least")),
        ("money", "不低于2亿元", Value(200_000_000, "元", None, "at_least")),
        ("money", "5-10亿美元", Value(500_000_000, "美元", 1_000_000_000)),
        ("money", "5000-1.2万元", Value(5000, "元", 12_000)),
        ("money", "[5000]-10000万元", Value(50_000_000, "元")),
        ("money", "不超过8000万元且不低于4000万元", Value(40_000_000, "元", 80_000_000)),
        ("money", "十几亿美元", Value()),
        ("money", "数千万元", Value()),
        ("money", "两三千万元", Value()),
        ("money", "43,79万元", Value()),
        ("price", "10.54元/股", Value(10.54, "元")),
        ("ratio", "8.50%", Value(8.5, "%")),
        ("ratio", "不超过公司总股本的[2%]", Value(2, "%", None, "at_most")),
        ("ratio", "[5%]以上", Value(5, "%", None, "at_least")),
        ("ratio", "3%至5%", Value(3, "%", 5)),
        ("ratio", "百分之五十一", Value(51, "%")),
        ("ratio", "5‰", Value(0.5, "%")),
        ("ratio", "三分之一", Value()),
        ("count", "两名", Value(2, "人")),
        ("count", "七十八岁", Value(78, "岁")),
        ("flag", "是（补充质押）", Value(True)),
        ("flag", "否", Value(False)),
        ("flag", "--", Value()),
    ],
)
def test_amounts(kind, marked, expected):
    found = read(kind, marked)
    assert found == expected
    assert type(found.value) is type(expected.value)


def test_a_header_unit_serves_only_a_bare_number():
    assert read("shares", "1,200.5", unit="万股") == Value(12_005_000, "股")
    assert read("shares", "300万", unit="万股") == Value(3_000_000, "股")
    assert read("shares", "300股", unit="万股") == Value(300, "股")
    assert read("money", "3", unit="万港元") == Value(30_000, "港元")


@pytest.mark.parametrize(
    ("header", "unit"),
    [("质押股数(万股)", "万股"), ("单位:万元", "万元"), ("均价(元/股)", "元"), ("占总股本", "")],
)
def test_units_in_headers(header, unit):
    assert find_unit(header) == unit


@pytest.mark.parametrize(
    "text",
    [
        *("2018年03月02日", "二〇一八年三月二日", "二 O 一八年三月二日", "二○一八年三月二日"),
        *("2018/3/2", "2018.03.02", "2018-3-2", "20180302", "2018 年 3 月 2 号", "18年3月2日晚"),
    ],
)
def test_date_spellings(text):
    assert read("date", text) == Value("2018-03-02")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("2018年", Value("2018")),
        ("2018年5月底", Value("2018-05")),
        ("2018年三季度", Value("2018-07", None, "2018-09")),
        ("2017年12月28日至1月5日", Value("2017-12-28", None, "2018-01-05")),
        ("2016年2月22日至[23日]", Value("2016-02-23")),
        ("2017年5月27日至[6月11日]", Value("2017-06-11")),
        ("1月8日", Value("2019-01-08", qualifier="year_inferred")),
        ("12月28日", Value("2018-12-28", qualifier="year_inferred")),
        ("0.51[2月3日]", Value("2019-02-03", qualifier="year_inferred")),
        ("去年5月", Value("2018-05", qualifier="year_inferred")),
        ("至办理解除质押之日", Value(qualifier="open_ended")),
        ("9999-01-01", Value(qualifier="open_ended")),
        ("近日", Value()),
        ("同年12月", Value()),
        ("6个月内", Value()),
        ("2018年11月31日", Value()),
    ],
)
def test_dates(marked, expected):
    assert read("date", marked, today=TODAY) == expected


def test_a_missing_year_needs_the_documents_date():
    assert read("date", "1月8日") == Value()
    assert read("date", "将于[1月8日]", today=date(2018, 12, 20)).value == "2019-01-08"


def test_dates_in_a_flattened_table():
    text = "甲0.052019年1月3日12.52019/1/32019/5/6乙20180105股"
    assert [text[a:b] for a, b in find_dates(text)] == ["2019年1月3日", "2019/1/3", "2019/5/6"]


@pytest.mark.parametrize(
    ("first", "joint", "last"),
    [
        ("2019年5月27日", "至", "6月11日"),
        ("2018.12.28", "-", "2019.1.17"),
        ("2018-12-28", "-", "2019-01-17"),
        ("2019年5月27日", "起至", "29日"),
    ],
)
def test_a_period_is_found_from_either_end(first, joint, last):
    text = f"于{first}{joint}{last}减持"
    a, b = (1, 1 + len(first)), (len(text) - 2 - len(last), len(text) - 2)
    for span in (a, b, (a[0], b[1])):
        assert find_period(text, *span) == (a, b)


def test_two_dates_are_not_always_a_period():
    assert find_period("2019年5月27日、6月11日", 0, 10) is None


@settings(derandomize=True, max_examples=300, deadline=None)
@given(jumble | st.text(max_size=20), jumble, jumble, st.none() | st.dates())
def test_any_text_gives_a_value(text, before, after, today):
    for kind in get_args(Kind):
        found = read_value(kind, text, before=before, after=after, unit=after, today=today)
        assert found.value is not None or found.value_max is None
    for start, end in find_dates(text):
        for a, b in find_period(text, start, end) or ():
            assert 0 <= a < b <= len(text)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(0, 10**13))
def test_counts_in_ten_thousands_are_exact(count):
    assert read("shares", f"{count // 10_000:,}.{count % 10_000:04}万股").value == count


@pytest.mark.parametrize("piece", ["1", "1,", "一", "2019年", "股份", "不超过公司", " "])
def test_long_repeats_end(piece):
    assert list(find_dates(piece * 20_000)) == []
    for kind in get_args(Kind):
        read_value(kind, (piece * 199)[:199] + "1", before=piece * 999, after=piece * 999)
