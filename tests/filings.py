"""Invented filings, and a short way to look at events."""

VOW = (
    "本公司及董事会全体成员保证信息披露的内容真实、准确、完整，没有虚假记载、误导性陈述或重大遗漏。"
)
ISSUER = "青岚科技股份有限公司"


def filing(title, body, signed="2018年5月23日"):
    header = "证券代码：002999 证券简称：青岚科技 公告编号：2018-031"
    return "\n".join([header, ISSUER, title, VOW, body, "特此公告。", ISSUER + "董事会", signed])


def values(result, kind):
    return [{a.role: a.value for a in e.arguments} for e in result.events if e.type == kind]


def assert_grounded(result):
    for event in result.events:
        for span in filter(None, [event.trigger, *event.arguments]):
            assert span.text
            assert result.text[span.start : span.end] == span.text


def bid(number):
    return f"白鹭电气中标南岭电网采购项目，中标金额{number + 100}万元。"
