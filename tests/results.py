"""Results to write, and readers of what was written."""

import csv
import io
from html.parser import HTMLParser

from yaosu.document import Cell, Failure, Table
from yaosu.events import Argument, Event, Result, Trigger
from yaosu.schema import builtin_schema

SCHEMA = builtin_schema()


def found(text, role, words, value=None, **more):
    start = text.index(words)
    return Argument(role, words, start, start + len(words), value=value, **more)


def filing():
    grid = [
        ["股东", "股数（万股）", "开始日", "到期日", "补充质押"],
        ["远山集团", "3,354", "2018 年 5 月<br>21 日", "至解除为止", "否"],
    ]
    text = "本公司今日接到通知。股东已将股份质押给青禾银行。特此公告。\n"
    start, cells = len(text), []
    for row, line in enumerate(grid):
        for column, words in enumerate(line):
            cells.append(Cell(len(text), len(text) + len(words), row, column))
            text += words + ("\t" if column < len(line) - 1 else "\n")
    arguments = (
        found(text, "接收方", "青禾银行", "青禾银行股份有限公司", page=1),
        found(text, "质押方", "远山集团", "远山控股集团有限公司", page=2),
        found(text, "质押金额", "3,354", 33540000, unit="股", page=2),
        found(text, "质押开始日期", grid[1][2], "2018-05-21", page=2),
        found(text, "质押结束日期", "至解除为止", qualifier="open_ended", page=2),
        found(text, "是否补充质押", "否", False, page=2),
    )
    meta = {"stock_code": "000001", "title": "质押公告", "date": "2018-05-23", "ocr": False}
    table = Table(start, len(text) - 1, tuple(cells))
    return Result("a.pdf", "in/a.pdf", "m", text, meta, (table,), (Event("股权质押", arguments),))


def news():
    text = "𠮷川建设与白石工程拟中标𠮷川大桥项目，金额约3至5亿港元，另有200万元。"
    arguments = (
        found(text, "中标方", "𠮷川建设", "𠮷川建设"),
        found(text, "中标方", "白石工程", "白石工程"),
        found(text, "项目名称", "𠮷川大桥项目", "𠮷川大桥项目"),
        found(text, "中标金额", "3至5亿港元", 3e8, value_max=5e8, unit="港元", qualifier="about"),
        found(text, "中标金额", "200万元", 2000000, unit="元"),
    )
    event = Event("中标", arguments, Trigger("中标", 10, 12), "planned", 0.8)
    return Result("7", "news.csv", "m", text, {"栏目": "要闻"}, events=(event,))


def saying(words, **meta):
    """A result with `words` in every place that a user controls."""
    event = Event("中标", (found(words, "项目名称", words, words),))
    return Result(words, words, "m", words, {"title": words, "own": words, **meta}, events=(event,))


QUIET = Result("b.txt", "in/b.txt", "m", "今日无事。")
FAILED = Failure("c.pdf", "in/c.pdf", "not a PDF: the file is empty")
ALL = [FAILED, news(), filing(), QUIET]


def records(sheet):
    header, *body = sheet.values
    return [dict(zip(header, row, strict=True)) for row in body]


def csv_records(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.marks, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data
        if self.tags and self.tags[-1][0] == "mark":
            self.marks.append((data, set(self.tags[-1][1]["title"].split("\n"))))

    def handle_endtag(self, tag):
        self.tags.append((f"/{tag}", {}))

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


class Terminal(io.BytesIO):
    def isatty(self):
        return True
