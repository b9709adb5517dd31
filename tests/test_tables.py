from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yaosu.assemble.tables import read_tables
from yaosu.document import Cell, Document, Table
from yaosu.schema import builtin_schema, parse_schema

TODAY = date(2024, 3, 8)
BANK = "青河银行股份有限公司"


def document(*parts):
    """A string is a paragraph. A list is a table; ^ joins the cell above, < the one to the left."""
    text, tables = "", []
    for part in parts:
        if isinstance(part, str):
            text += part + "\n"
            continue
        start, cells, owners = len(text), {}, {}
        for r, row in enumerate(part):
            for c, words in enumerate(row.split("|")):
                owner = {"^": owners.get((r - 1, c)), "<": owners.get((r, c - 1))}.get(words)
                owner = owners[r, c] = owner or (r, c)
                if owner == (r, c):
                    span = len(text), len(text := text + words)
                else:
                    span = cells[owner].start, cells[owner].end
                cells[owner] = Cell(*span, *owner, r - owner[0] + 1, c - owner[1] + 1)
                text += "\t"
            text = text[:-1] + "\n"
        tables.append(Table(start, len(text) - 1, tuple(cells.values())))
    return Document(text, tables=tuple(tables), pages=((0, 1),))


def read(*parts, types=None, schema=None):
    """The events, or None if a table is left to the model."""
    schema, doc = schema or builtin_schema(), document(*parts)
    readings = read_tables(doc, schema, schema.select(types), TODAY)
    events = [event for reading in readings for event in reading.events]
    for argument in (a for event in events for a in event.arguments):
        assert doc.text[argument.start : argument.end] == argument.text != ""
        assert argument.page == 1
    return events if len(readings) == len(doc.tables) else None


def records(*parts, **more):
    return [
        (e.type, *(a.qualifier if a.value is None else a.value for a in e.arguments))
        for e in read(*parts, **more)
    ]


def test_the_present_pledge_template():
    table = [
        "股东名称|是否为控股股东或第一大股东及其一致行动人|本次质押数量（万股）|占其所持股份比例"
        "|占公司总股本比例|是否为限售股（如是，注明限售类型）|是否为补充质押|质押起始日|质押到期日"
        "|质权人|质押用途",
        f"林 青先生|是|1,200.50|12.5%|1.25%|否|否|2024年3月6日|2025年3月5日|{BANK}|个人资金需求",
        "^|^|30|0.3%|0.03%|否|是|2024/3/7|至办理解除质押之日|^|补充质押",
        "合计|-|1,230.50|12.8%|1.28%|-|-|-|-|-|-",
    ]
    assert records("1、本次股份质押基本情况", table) == [
        (
            "股权质押",
            "林青",
            BANK,
            12_005_000,
            "2024-03-06",
            "2025-03-05",
            12.5,
            1.25,
            False,
            "个人资金需求",
        ),
        (
            "股权质押",
            "林青",
            BANK,
            300_000,
            "2024-03-07",
            "open_ended",
            0.3,
            0.03,
            True,
            "补充质押",
        ),
    ]


RELEASE = [
    "股东名称|本次解除质押股份数量|占其所持股份比例|占公司总股本比例|起始日|解除日期|质权人",
    f"远山集团|500|5%|1%|2023-03-01|2024-03-06|{BANK}",
]


def test_the_present_release_template_with_its_unit_above():
    assert records("二、基本情况", "单位：万股", RELEASE) == [
        ("股权解除质押", "远山集团", BANK, 5_000_000, "2024-03-06", "2023-03-01", 5, 1)
    ]


def test_a_type_not_asked_for_is_still_recognised():
    assert read(RELEASE, types=["股权质押"]) == []


def test_cumulative_pledges_are_positions():
    table = [
        "股东名称|持股数量|持股比例|本次质押前质押股份数量|本次质押后质押股份数量|占其所持股份比例"
        "|占公司总股本比例|已质押股份情况|<|未质押股份情况|<",
        "^|^|^|^|^|^|^|已质押股份限售和冻结数量|占已质押股份比例|未质押股份限售和冻结数量|占未质押股份比例",
        "远山集团|10,000|20%|3,000|4,000|40%|8%|0|0%|0|0%",
        "林青|500|1%|0|0|0%|0%|0|0%|0|0%",
        "合计|10,500|21%|3,000|4,000|38%|8%|0|0%|0|0%",
    ]
    assert records("截至公告披露日，上述股东所持质押股份情况如下：", table) == [
        ("累计质押", "远山集团", 10_000, 4000, 40, 8, "2024-03-08"),
        ("累计质押", "林青", 500, 0, 0, 0, "2024-03-08"),
    ]


def test_a_list_of_outstanding_pledges_gives_only_its_total():
    table = [
        "股东名称|质押股数（股）|质权人名称|质押日期",
        f"远山集团|100|{BANK}|2022年6月9日",
        f"|200|{BANK}|2024年3月6日",
        "合计|300||",
    ]
    caption = "截至2024年3月7日，远山集团持有股份质押情况见下表："
    assert records(caption, table) == [("累计质押", "远山集团", 300, "2024-03-07")]
    assert records(caption, table[:-1]) == []


def test_labels_down_the_left():
    table = [
        "股东名称|远山集团|林青",
        "本次解质股份|5,000,000股|100股",
        "占其所持股份比例|10%|1%",
        "占公司总股本比例|2%|0.1%",
        "解质时间|2024年3月6日|2024年3月7日",
        "持股数量|50,000,000股|10,000股",
        "持股比例|20%|10%",
        "剩余被质押股份数量|15,000,000股|-",
        "剩余被质押股份数量占其所持股份比例|30%|-",
        "剩余被质押股份数量占公司总股本比例|6%|-",
    ]
    assert records(table) == [
        ("股权解除质押", "远山集团", 5_000_000, "2024-03-06", 10, 2),
        ("股权解除质押", "林青", 100, "2024-03-07", 1, 0.1),
        ("累计质押", "远山集团", 50_000_000, 15_000_000, 30, 6),
    ]


def test_labels_and_values_in_pairs():
    table = [f"出质人|远山集团|质权人|{BANK}", "质押股数|300万股|质押期限|2024.3.6-2025.3.5"]
    assert records(table) == [("股权质押", "远山集团", BANK, 3_000_000, "2024-03-06", "2025-03-05")]


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("一、股份质押情况", ["股权质押"]),
        ("一、股份解除质押情况", ["股权解除质押"]),
        ("一、股份质押及解除质押情况", ["股权质押"]),
        ("本次延长股票质押期限情况如下：", ["质押展期"]),
        ("二、前次质押情况", []),
    ],
)
def test_the_line_above_tells_the_type(caption, expected):
    table = [
        "股东名称|质押股数|质押开始日期|质押到期日|质权人",
        f"林青|100|2023/3/6|2024/3/6|{BANK}",
    ]
    assert [event.type for event in read(caption, table)] == expected


def test_a_term_that_has_not_ended_is_not_the_day_of_release():
    table = ["股东名称|解除质押股数|质押到期日", "林青|100|2024/3/6", "林青|200|2025/3/6"]
    assert records(table) == [
        ("股权解除质押", "林青", 100, "2024-03-06"),
        ("股权解除质押", "林青", 200),
    ]


def test_a_caption_that_the_rows_contradict_settles_nothing():
    table = ["股东名称|质押股数|质押到期日|质权人", f"林青|100|至办理解除质押之日|{BANK}"]
    assert read("1、股份解除质押情况", table) is None


def test_an_extension():
    table = [
        "股东名称|本次质押数量|是否为补充质押|质押起始日|原质押到期日|展期后质押到期日|质权人",
        f"林青|100|否|2023/3/6|2024/3/6|2025/3/6|{BANK}",
    ]
    assert records(table) == [("质押展期", "林青", BANK, 100, "2024-03-06", "2025-03-06")]


@pytest.mark.parametrize(
    "table",
    [
        ["股东名称|质押股数|解除质押股数|质权人", f"林青|100|-|{BANK}", f"林青||200|{BANK}"],
        ["股东名称|业务类型|股数|质权人", f"林青|质押|100|{BANK}", f"|解除质押|200|{BANK}"],
        [
            "股东名称|质押股数|质权人",
            "质押|<|<",
            f"林青|100|{BANK}",
            "解除质押|<|<",
            "林青|200|同上",
        ],
        [
            "股东名称|质押股数|质权人",
            f"林青|100|{BANK}",
            "股东名称|解除质押股数|质权人",
            f"林青|200|{BANK}",
        ],
    ],
)
def test_pledge_and_release_in_one_table(table):
    assert records(table) == [("股权质押", "林青", BANK, 100), ("股权解除质押", "林青", BANK, 200)]


def test_the_old_pledge_beside_a_release_is_no_event():
    table = ["股东名称|质押股数|本次解除质押股数|质权人", f"林青|900|200|{BANK}"]
    assert records(table) == [("股权解除质押", "林青", BANK, 200)]


def test_rows_that_share_their_cells():
    table = [
        "股东名称|质押股数|质押开始日期|质押到期日",
        "林青|3,000 4,000|2024年3月5日2024年3月6日|2025年1月2日",
    ]
    assert records(table) == [
        ("股权质押", "林青", 3000, "2024-03-05", "2025-01-02"),
        ("股权质押", "林青", 4000, "2024-03-06", "2025-01-02"),
    ]


FREEZE = [
    "股东名称|本次冻结股份数量|占其所持股份比例|占公司总股本比例|是否为限售股|起始日|到期日|冻结申请人|原因",
    "林青|100|10%|1%|否|2024-03-06|2027-03-05|青河市中级人民法院|司法冻结",
]


def test_a_freeze():
    assert records(FREEZE) == [
        ("股权冻结", "林青", 100, "2024-03-06", "2027-03-05", "青河市中级人民法院", 10, 1)
    ]


def test_lifted_and_cumulative_freezes_are_no_events():
    assert read([FREEZE[0].replace("本次冻结", "本次解除冻结"), FREEZE[1]]) == []
    assert read("二、股份解除司法冻结情况", FREEZE) == []
    assert read(["股东名称|持股数量|累计被冻结数量|占其所持股份比例", "林青|900|100|11%"]) == []


def test_sales_with_the_holding_afterwards():
    sales = [
        "股东名称|减持方式|减持期间|减持均价（元/股）|减持股数（万股）|减持比例（%）",
        "远山集团|集中竞价|2023年12月28日至1月5日|7.76|10|0.5",
        "|大宗交易|2024.3.6|7.5|20|1",
        "|其它方式|-|-|-|-",
        "|小计|||30|1.5",
    ]
    holdings = [
        "股东名称|股份性质|本次减持前持有股份|<|本次减持后持股数量及比例|<",
        "^|^|股数（万股）|占总股本比例|股数（万股）|占总股本比例",
        "远山集团|合计持有股份|100|5%|70|3.5%",
        "^|其中：无限售条件股份|60|3%|30|1.5%",
    ]
    assert records(sales, "2、减持前后持股情况", holdings) == [
        ("股东减持", "远山集团", 100_000, "2023-12-28", "2024-01-05", 7.76, "集中竞价", 0.5),
        ("股东减持", "远山集团", 200_000, "2024-03-06", "2024-03-06", 7.5, "大宗交易", 1, 700_000),
    ]


def test_a_purchase():
    table = [
        "姓名|增持时间|增持前持股数量（股）|增持数量（股）|增持金额（元）|增持后持股数量（股）",
        "林青|2024/3/6|900|100|1,000|1,000",
    ]
    assert records(table) == [("股东增持", "林青", 100, "2024-03-06", "2024-03-06", 1000)]


def test_a_plan():
    table = [
        "股东名称|计划减持数量（股）|计划减持比例|减持方式|减持期间|减持合理价格区间|拟减持原因",
        "林青|不超过：1,000股|不超过：1%|竞价交易|2024/4/1～2024/6/30|按市场价格|资金需求",
    ]
    (event,) = read(table)
    assert (event.status, event.get("减持结束日期").value) == ("planned", "2024-06-30")
    assert (event.get("减持金额").value, event.get("减持金额").qualifier) == (1000, "at_most")
    assert event.get("占公司总股本比例").value == 1


@pytest.mark.parametrize(
    "table",
    [
        ["项目|金额（元）", "营业收入|100"],
        ["股东名称|冻结股数|冻结开始日期", "林青||1002024年3月6日"],
        ["名称|数量|价格|日期", "精馏塔|2|100|2024/3/6"],
        ["股东名称|变动日期|变动股数|交易均价", "林青|2024/3/6|100|7.5"],
        ["股东名称|质押股数|质权人", f"林青|100|{BANK}", f"林青|全部持股|{BANK}"],
    ],
)
def test_other_tables_are_left_to_the_model(table):
    assert read(table) is None


def test_a_users_type_has_its_own_headers():
    roles = {
        "对象": {"kind": "name", "headers": ["姓名"]},
        "股数": {"kind": "shares", "headers": ["获授.*数量"]},
        "日期": {"kind": "date", "headers": ["授予日"]},
    }
    types = {"授予": {"family": "many", "anchor": "股数", "roles": roles}}
    table = ["姓名|获授股票数量（万股）|授予日", "林青|2|2024/3/6"]
    assert records(table, schema=parse_schema({"types": types})) == [
        ("授予", "林青", 20_000, "2024-03-06")
    ]
    roles["对象"]["headers"] = ["姓名("]
    with pytest.raises(ValueError, match="not a regular expression"):
        parse_schema({"types": types})


HEADERS = [*RELEASE[0].split("|"), "质押股数", "质押期限", "累计质押股数", "减持股数", "减持期间"]
WORDS = [
    "",
    "-",
    "合计",
    "林青",
    "先生",
    "100",
    "1 2",
    "5%",
    "2024/3/6",
    "2024/3/6至",
    "质押",
    "同上",
]


def row_of(words):
    return st.lists(st.sampled_from(words), min_size=4, max_size=4).map("|".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(row_of(HEADERS), st.lists(row_of(WORDS) | row_of(WORDS + HEADERS), max_size=4))
def test_any_table_keeps_its_offsets(header, rows):
    read("截至本公告日：", [header, *rows], "一、情况", [header, *rows])
