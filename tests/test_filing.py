import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yaosu.prepare.clean import clean
from yaosu.prepare.filing import read_filing

BODY = "本公司及董事会全体成员保证公告内容真实。公司于2019年3月1日接到股东通知。"
LINES = [
    "证券代码：600999 证券简称：远山科技 公告编号：临2019-012",
    "江南远山科技股份有限公司",
    "关于股东股份质押的公告",
    BODY,
    "特此公告。",
    "江南远山科技股份有限公司董事会",
    "二〇一九年三月四日",
]


def fields(text):
    copy = clean(text)
    filing = read_filing(copy)
    return filing and {k: span and copy.spelling(*span) for k, span in vars(filing).items()}


@pytest.mark.parametrize("joint", ["\n", ""])
@pytest.mark.parametrize("junk", ["", "年月日股万股", "\n附件：2018年5月6日的裁定书。" * 60])
def test_header_title_and_signature(joint, junk):
    assert fields(joint.join(LINES) + junk) == {
        "stock_code": "600999",
        "short_name": "远山科技",
        "number": "临2019-012",
        "title": "关于股东股份质押的公告",
        "issuer": "江南远山科技股份有限公司",
        "date": "二〇一九年三月四日",
        "signer": "江南远山科技股份有限公司",
    }


@pytest.mark.parametrize("last", ["证券简称：远山A", "证券简称：远山A主办券商：青河证券"])
def test_a_header_that_runs_into_the_name(last):
    found = fields("证券代码：830999" + last + "".join(LINES[1:]))
    assert (found["short_name"], found["issuer"]) == ("远山A", "江南远山科技股份有限公司")


def test_a_broker_who_signs_is_not_the_issuer():
    found = fields(
        "青河证券股份有限公司关于江南远山科技股份有限公司被申请破产的风险提示公告"
        "提醒投资者注意风险。青河证券股份有限公司2019年3月4日"
    )
    assert found["issuer"] == "江南远山科技股份有限公司"
    assert (found["signer"], found["date"]) == ("青河证券股份有限公司", "2019年3月4日")


def test_a_broker_may_be_the_issuer():
    text = "\n".join(LINES).replace("江南远山科技", "青河证券").replace("远山科技", "青河证券")
    text = text.replace("关于股东", "关于白石投资有限公司")
    assert fields(text)["issuer"] == "青河证券股份有限公司"


def test_a_report_with_only_a_letterhead():
    found = fields("江南远山科技股份有限公司\n2018年第一季度报告\n第一节 重要提示")
    assert (found["issuer"], found["title"]) == ("江南远山科技股份有限公司", "2018年第一季度报告")


def test_a_hong_kong_filing():
    found = fields(
        "香港交易及結算所有限公司及香港聯合交易所有限公司對本公告的內容概不負責。\n"
        "FAR HILL LIMITED\n遠山控股有限公司\n（於開曼群島註冊成立之有限公司）\n（股份代號：9999）\n"
        "董事辭任公告\n董事會宣佈如下。\n承董事會命\n主席\n林青\n香港，二零一九年三月四日\n"
        "於本公告日期，執行董事為林青先生。"
    )
    assert (found["issuer"], found["stock_code"]) == ("遠山控股有限公司", "9999")
    assert (found["title"], found["date"]) == ("董事辭任公告", "二零一九年三月四日")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "远山科技3月4日晚发布公告，控股股东质押300万股。",
        "远山科技发布关于股东股份质押的公告",
        "据《关于股东股份质押的公告》（公告编号：2019-012），股东质押300万股。",
        "远山科技（证券代码：600999，证券简称：远山科技）今日涨停。",
        "远山科技股份有限公司董事会2019年3月4日审议通过了收购议案。",
    ],
)
def test_news_is_not_a_filing(text):
    assert fields(text) is None


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from([*LINES, *"\n\t（）：", "证券简称：", "有限公司", "关于"]), max_size=9)
)
def test_spans_lie_in_the_text(pieces):
    copy = clean("".join(pieces))
    filing = read_filing(copy)
    for span in vars(filing).values() if filing else ():
        assert span is None or 0 <= span[0] < span[1] <= len(copy.text)
