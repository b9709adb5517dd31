"""The bundled model, through the Python interface, on texts that it was not trained on."""

import json
import shutil
from itertools import count, islice
from pathlib import Path

import pytest
import samples
from filings import ISSUER, assert_grounded, filing, values
from hypothesis import given, settings
from hypothesis import strategies as st

import yaosu
from yaosu.model.folder import BUNDLED
from yaosu.schema import builtin_schema

EXAMPLES = Path(__file__).parent.parent / "examples"
PLEDGE = (EXAMPLES / "pledge.txt").read_text("utf-8")
BID = "白鹭电气中标南岭电网配电设备采购项目，中标金额2.3亿元。"


def test_a_pledge_notice(extractor):
    result = extractor.extract(EXAMPLES / "pledge.txt")
    assert (result.id, result.meta["company"], result.meta["date"]) == (
        "pledge.txt",
        ISSUER,
        "2018-05-23",
    )
    assert [event.type for event in result.events] == ["股权质押", "累计质押"]
    assert values(result, "股权质押") == [
        {
            "质押方": "远山控股集团有限公司",
            "接收方": "江州证券股份有限公司",
            "质押金额": 33_540_000,
            "质押开始日期": "2018-05-21",
            "质押结束日期": "2019-05-20",
        }
    ]
    assert values(result, "累计质押")[0]["累计质押股数"] == 78_540_000
    assert_grounded(result)


@pytest.mark.parametrize(
    "text",
    [
        "白鹭电气中标一标段，金额2.3亿元；南岭建工中标二标段，金额8600万元。",
        "白鹭电气和南岭建工分别以2.3亿元和8600万元中标。",
        "在本轮招标中，白鹭电气中标2.3亿元，南岭建工中标8600万元。",
        "白鹭电气、南岭建工分别中标2.3亿元、8600万元的订单。",
        "昨日白鹭电气以2.3亿元中标地铁供电工程，南岭建工以8600万元中标车站装修工程。",
    ],
)
def test_two_bids_in_one_sentence_are_two_events(extractor, text):
    bids = [(bid["中标方"], bid["中标金额"]) for bid in values(extractor.extract(text), "中标")]
    assert bids == [("白鹭电气", 230_000_000), ("南岭建工", 86_000_000)]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("白鹭电气收购禾丰生物。", "收购"),
        ("云杉资本投资鸣沙机器人", "投资"),
        ("白鹭电气中标南岭电网采购项目。", "中标"),
        ("远帆物流与西岭矿业签署运输合同。", "签署合同"),
        ("石桥机械起诉东湖重工", "起诉"),
    ],
)
def test_a_bare_statement_is_an_event(extractor, text, kind):
    [event] = extractor.extract(text).events
    assert (event.type, event.arguments[0].text) == (kind, text[:4])


@pytest.mark.parametrize("name", ["乾照光电", "𠮷祥电气", "瑞昇科技"])
def test_a_name_comes_out_as_written(extractor, name):
    [bid] = values(extractor.extract(BID.replace("白鹭电气", name)), "中标")
    assert bid["中标方"] == name


def test_a_traditional_notice_gives_traditional_values(extractor):
    import opencc

    [pledge] = values(extractor.extract(opencc.OpenCC("s2t").convert(PLEDGE)), "股权质押")
    assert (pledge["质押方"], pledge["接收方"]) == ("遠山控股集團有限公司", "江州證券股份有限公司")
    assert pledge["质押金额"] == 33_540_000


@pytest.mark.parametrize(
    "day", ["2018 年 4 月 10 日", "2018年 4月\n10日", "2018\u3000年\u30004\u3000月10 日"]
)
def test_a_date_with_spaces_is_found_whole(extractor, day):
    body = f"江州市中级人民法院于{day}裁定受理公司的破产清算申请。"
    [event] = extractor.extract(filing("关于法院裁定受理破产清算的公告", body)).events
    assert (event.get("裁定时间").text, event.get("裁定时间").value) == (day, "2018-04-10")


@pytest.mark.parametrize(
    "name", ["Northwind Trading Limited", "BLUE HERON CAPITAL, INC.", "Vega (HK) Co., Ltd."]
)
def test_an_english_name_is_found_whole(extractor, name):
    body = f"公司股东{name}于2018年5月21日通过大宗交易减持公司股份2,000,000股。"
    [sale] = values(extractor.extract(filing("关于股东减持股份的公告", body)), "股东减持")
    assert sale["减持的股东"] == name
    [deal] = values(extractor.extract(f"澄江药业以4.5亿元收购{name}的全部股权。"), "收购")
    assert deal["被收购公司"] == name


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \r\n\t",
        "😀",
        "The quick brown fox.",
        "周末的音乐会改到了室内举行，门票仍然有效。",
        "本公司未发生对外担保事项。",
        "公司否认了将被收购的传闻。",
        filing("关于聘任证券事务代表的公告", "董事会同意聘任林小溪女士为证券事务代表，任期三年。"),
    ],
)
def test_text_without_events_gives_none(extractor, text):
    assert extractor.extract(text).events == ()


@settings(derandomize=True, max_examples=25, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(BID)), st.sampled_from(["  ", "\r\n", "😀", "𠮷", "<br>", " ABC "])
        ),
        max_size=4,
    )
)
def test_offsets_stay_right(extractor, insertions):
    text = BID
    for at, piece in insertions:
        text = text[:at] + piece + text[at:]
    result = extractor.extract(f"😀𠮷 {text}\r\n{BID}")
    assert result.events
    assert_grounded(result)


def test_a_documents_events_are_the_same_alone_as_in_any_batch(extractor):
    texts = [BID, PLEDGE, "今天多云。" * 60, BID * 3]
    alone = {text: extractor.extract(text).events for text in texts}
    for batch, jobs in ((texts, 1), (texts[::-1] * 2, 3)):
        assert [r.events for r in extractor.extract_many(batch, jobs=jobs)] == [
            alone[t] for t in batch
        ]


@pytest.mark.parametrize(
    "filler", ["公司生产经营情况正常。", "公司生产经营情况正常，", "公司生产经营情况正常。\n"]
)
def test_a_long_text_is_read_to_its_end(extractor, filler):
    text = filler * 420 + BID
    [event] = extractor.extract(text).events
    assert event.get("中标金额").start == text.index("2.3亿元")


def test_a_long_filing_is_read_to_its_end(extractor):
    trades = [
        f"周明远于2018年{1 + i // 28}月{1 + i % 28}日通过集中竞价"
        f"减持公司股份{101_300 + 700 * i:,}股。"
        for i in range(112)
    ]
    sales = values(
        extractor.extract(filing("关于股东减持股份的公告", "\n".join(trades))), "股东减持"
    )
    assert [sale["减持金额"] for sale in sales] == [101_300 + 700 * i for i in range(112)]


def test_types_permit_and_never_force(extractor):
    deal = "澄江药业以4.5亿元收购禾丰生物51%的股权。"
    assert [e.type for e in extractor.extract(deal).events] == ["收购"]
    assert [e.type for e in extractor.extract(deal, types=["股份股权转让"]).events] == [
        "股份股权转让"
    ]
    assert extractor.extract(deal, types=["判决", "破产清算"]).events == ()


def test_a_bid_notice_gives_one_merged_event(extractor):
    body = (
        f"{ISSUER}（以下简称“公司”）近日收到临溪市水务集团有限公司发来的《中标通知书》，"
        "确定公司为临溪市第二水厂扩建工程的中标单位。\n一、中标项目情况\n项目名称：临溪市第二水厂扩建工程\n"
        "中标金额：12,680万元\n二、对公司的影响\n本次中标将对公司业绩产生积极影响。"
    )
    assert values(extractor.extract(filing("关于项目中标的公告", body)), "中标") == [
        {
            "中标方": ISSUER,
            "招标方": "临溪市水务集团有限公司",
            "中标金额": 126_800_000,
            "项目名称": "临溪市第二水厂扩建工程",
        }
    ]


def test_a_pdf_gives_its_tables_rows_with_full_names(extractor, tmp_path):
    prose = ["公司接到股东远山控股集团有限公司（以下简称“远山集团”）的通知，具体如下："]
    rows = [
        ["股东名称", "质押股数\n（万股）", "质押开始日期", "质权人"],
        ["远山集团", "3,354", "2018-05-21", "江州证券"],
    ]
    page = samples.lines(60, "证券代码：002999 公告编号：2018-031") + samples.centred(
        100, "关于股东股份质押的公告"
    )
    (tmp_path / "a.PDF").write_bytes(
        samples.pdf(page + samples.lines(140, *prose) + samples.table(170, rows))
    )
    result = extractor.extract(tmp_path / "a.PDF")
    assert values(result, "股权质押") == [
        {
            "质押方": "远山控股集团有限公司",
            "接收方": "江州证券",
            "质押金额": 33_540_000,
            "质押开始日期": "2018-05-21",
        }
    ]
    assert {a.page for a in result.events[0].arguments} == {1}


def test_the_same_fact_has_the_same_key(extractor):
    texts = [BID, BID.replace("2.3亿元", "23,000万元"), BID.replace("2.3", "2.4")]
    first, same, other = (extractor.extract(text).events[0].key for text in texts)
    assert first == same != other


def test_extract_many_is_lazy_and_keeps_going(extractor, tmp_path):
    assert len(list(islice(extractor.extract_many(f"第{n}号" for n in count()), 3))) == 3
    results = list(extractor.extract_many([tmp_path / "gone.txt", None, BID]))
    assert [type(r) for r in results] == [yaosu.Failure, yaosu.Failure, yaosu.Result]
    with pytest.raises(yaosu.YaosuError, match="use extract_many"):
        extractor.extract(EXAMPLES / "news.jsonl")


def test_a_result_survives_its_output_line(extractor):
    result = extractor.extract(PLEDGE)
    assert yaosu.Result.from_dict(json.loads(json.dumps(result.to_dict()))) == result
    assert "远山" in result._repr_html_()


def test_the_bundled_model_has_the_built_in_schema(extractor):
    assert extractor.schema == builtin_schema()


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("model.json", None, "not a model folder"),
        ("model.json", lambda data: data[:50], "damaged.*Copy the whole folder"),
        ("model.json", lambda data: data.replace(b'"format": 1', b'"format": 9'), "Upgrade yaosu"),
        ("schema.toml", lambda data: data.replace(b'"obj-org"', b'"other"'), "no longer fits"),
        ("schema.toml", None, "damaged"),
        ("parts/0/reader.onnx", None, "reader.onnx cannot be read"),
        (
            "encoders/0/encoder.onnx",
            lambda data: data[:9999] + bytes(99) + data[10098:],
            "encoder.onnx is not",
        ),
    ],
)
def test_a_damaged_model_says_what_to_do(tmp_path, file, damage, message):
    path = shutil.copytree(BUNDLED, tmp_path / "model") / file
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    else:
        path.unlink()
    with pytest.raises(yaosu.YaosuError, match=message):
        yaosu.load(tmp_path / "model")
