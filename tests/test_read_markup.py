from hypothesis import given, settings
from hypothesis import strategies as st
from samples import cell_spans, docx, pdf, read_one, table

from yaosu.document import Failure


def test_html_gives_a_line_per_paragraph_and_nothing_unseen():
    page = """<html><head><title>站名</title><style>p {}</style></head><body><!-- 注 -->
        <h1>质押公告</h1><script>alert(1)</script><p>股东<b>林远</b>于
        2018
        年质押 500 万股给 Far
        Hill &amp; Co。<br>&lt;script&gt;</p>"""
    expected = "质押公告\n股东林远于2018年质押500万股给Far Hill & Co。\n<script>"
    assert read_one(page, "a.HTML").text == expected


def test_a_page_that_declares_gb2312_may_hold_gbk():
    page = f'<meta charset="gb2312"><script>{"a;" * 150_000}</script>'
    page += "<p>股东林镕将其持有的本公司股份质押给青江银行。</p>"
    assert "林镕" in read_one(page.encode("gbk"), "a.htm").text


def test_radicals_become_characters():
    assert read_one("<p>⻘江银⾏⼈⺠币</p>", "a.html").text == "青江银行人民币"


def test_html_merged_and_wrapped_cells_inside_a_layout_table():
    inner = "<table><tr><td rowspan=2>林远<td colspan=2>4,500,<br>000"
    inner += "<tr><td>甲<td><p>青江</p><p>银行</p></table>"
    document = read_one(f"<table><tr><td>导航<td>{inner}</table>", "a.html")
    assert document.text == "导航\n林远\t4,500,000\t\n\t甲\t青江银行"
    assert cell_spans(document) == {
        "林远": (0, 0, 2, 1),
        "4,500,000": (0, 1, 1, 2),
        "甲": (1, 1, 1, 1),
        "青江银行": (1, 2, 1, 1),
    }


def test_html_converted_from_pdf_gets_its_headings_back_and_its_page_breaks_mended():
    cut = "近日，本公司收到青江市轨道交通集团有限公司发来的通知书，中标金额为"
    page = f"""<div title="中标公告" type="pdf"><div title="一、概况" type="paragraph">
        <div>{cut}</div><div>1</div><div>500万元。特此公告。</div>
        <div>远山股份有限公司董事会二〇一八年三月二日</div></div></div>"""
    document = read_one(page, "a.html")
    assert document.text.split("\n") == [
        "一、概况",
        f"{cut}500万元。",
        "特此公告。",
        "远山股份有限公司董事会",
        "二〇一八年三月二日",
    ]
    assert document.meta == {"title": "中标公告"}


def test_thousands_of_unclosed_tags():
    assert read_one("<font>字" * 3000, "a.html").text == "字" * 3000
    assert "tags left open" in read_one("<div>" * 30_000, "a.html").error


def test_markdown_changes_only_its_tables():
    prose = "# 公告\n\n*ST远山与*ST青江\n\n"
    document = read_one(
        prose + "| 股东 | 股数 |\n|:--|--:|\n| **林远** | 4,500,<br>000 |\n| a\\|b | |\n\n完\n",
        "a.md",
    )
    assert document.text == prose + "股东\t股数\n林远\t4,500,000\na|b\t\n\n完\n"
    assert cell_spans(document)["4,500,000"] == (1, 1, 1, 1)


def paragraph(words):
    return f"<p><r><t>{words}</t></r></p>"


def test_word_accepts_tracked_changes_and_keeps_the_stock_header():
    body = "<p><r><t>质押</t></r><del><r><delText>400</delText></r></del>"
    body += "<ins><r><t>500</t></r></ins><r><t>股</t></r></p>"
    document = read_one(docx(body, header=paragraph("证券代码：000000")), "a.docx")
    assert document.text == "证券代码：000000\n质押500股"


def test_word_merged_cells():
    def cell(words, setting=""):
        return f"<tc><tcPr>{setting}</tcPr>{paragraph(words)}</tc>"

    first = cell("林远", '<vMerge val="restart"/>') + cell("股数", '<gridSpan val="2"/>')
    second = cell("", "<vMerge/>") + cell("1") + cell("2")
    document = read_one(docx(f"<tbl><tr>{first}</tr><tr>{second}</tr></tbl>"), "a.docx")
    assert document.text == "林远\t股数\t\n\t1\t2"
    assert cell_spans(document)["林远"] == (0, 0, 2, 1)


def assert_cells_match_the_text(document):
    for found in document.tables:
        rows = [line.split("\t") for line in document.text[found.start : found.end].split("\n")]
        assert len({len(row) for row in rows}) == 1
        for c in found.cells:
            assert document.text[c.start : c.end] == rows[c.row][c.column]
            assert c.row + c.rows <= len(rows) and c.column + c.columns <= len(rows[0])


WORDS = st.text("林远股1,0.\t\n a𠮷", max_size=6)
CELLS = st.tuples(WORDS, st.integers(0, 4), st.integers(0, 4))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.lists(CELLS, max_size=4), max_size=4), max_size=3))
def test_cell_offsets_are_right_for_any_html_tables(tables):
    def row(cells):
        return "<tr>" + "".join(f"<td rowspan={r} colspan={c}>{w}" for w, r, c in cells)

    page = "".join(f"<table>{''.join(map(row, rows))}</table>" for rows in tables)
    assert_cells_match_the_text(read_one(f"<div type=pdf>文{page}</div>", "a.html"))


PDF_ROWS = st.lists(
    st.lists(
        st.sampled_from(["", "林远", "4,500,", "000", "12", "合计", "有限\n公司"]),
        min_size=2,
        max_size=3,
    ),
    min_size=1,
    max_size=3,
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(PDF_ROWS, min_size=1, max_size=3))
def test_cell_offsets_are_right_for_any_pdf_tables(pages):
    document = read_one(pdf(*(table(200, rows) for rows in pages)), "a.pdf")
    written = "".join(words for rows in pages for row in rows for words in row)
    if isinstance(document, Failure):
        assert not written
    else:
        assert_cells_match_the_text(document)
        assert set(document.text.replace("\t", "").replace(" ", "")) - {"\n"} == set(written) - {
            "\n"
        }


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(CELLS, min_size=1, max_size=4), min_size=1, max_size=4))
def test_cell_offsets_are_right_for_any_word_and_markdown_tables(rows):
    def word_cell(words, merged, columns):
        down = ["", '<vMerge w:val="restart"/>', "<vMerge/>"][merged % 3]
        return (
            f'<tc><tcPr><gridSpan w:val="{columns}"/>{down}</tcPr><p><r><t>{words}</t></r></p></tc>'
        )

    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body = "".join(f"<tr>{''.join(word_cell(*cell) for cell in row)}</tr>" for row in rows)
    page = docx(f"<p><r><t>文</t></r></p><tbl {space}>{body}</tbl>")
    assert_cells_match_the_text(read_one(page, "a.docx"))
    lines = "\n".join(f"|{'|'.join(words for words, _, _ in row)}|" for row in rows)
    assert_cells_match_the_text(read_one(f"文\n\n|甲|乙|\n|-|-|\n{lines}", "a.md"))
