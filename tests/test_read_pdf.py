from concurrent.futures import ThreadPoolExecutor

import pytest
from samples import (
    LEFT,
    LINE,
    cell,
    cell_spans,
    centred,
    fill,
    lines,
    pdf,
    picture,
    read_one,
    table,
    text,
)

import yaosu.read.pdf
from yaosu.batch.crew import read_apart
from yaosu.read import split_bytes

HEADER = "证券代码：000000 证券简称：远山股份 公告编号：2018-001"
PROSE = (
    "远山股份有限公司近日接到控股股东远山控股集团有限公司的通知，获悉其所持有的本公司部分股份"
    "已经质押给青江银行股份有限公司，相关登记手续已办理完毕，质押期限至办理解除手续之日为止。"
)
COLUMNS = ["股东名称", "质押股数", "质权人"]


def read(*pages, **settings):
    return read_one(pdf(*pages, **settings), "a.pdf")


def wrapped(y, words=PROSE):
    rest = [words[at : at + LINE] for at in range(LINE - 2, len(words), LINE)]
    return text(LEFT + 24, y, words[: LINE - 2]) + lines(y + 20, *rest)


def rows(document):
    return [line.split("\t") for line in document.text.split("\n")]


def header():
    return "".join(text(LEFT + 150 * i, 50, field) for i, field in enumerate(HEADER.split()))


def test_a_sentence_runs_over_the_page_break_without_header_or_page_number():
    first = header() + centred(100, "远山股份有限公司") + centred(130, "关于股份质押的公告")
    first += wrapped(720, PROSE[: 2 * LINE - 2]) + text(280, 800, "- 1 -")
    second = header() + lines(120, PROSE[2 * LINE - 2 :], "一、备查文件")
    second += lines(200, "远山股份有限公司董事会", "2018年5月23日", x=384) + text(
        270, 800, "第2页 共2页"
    )
    document = read(first, second)
    assert document.text.split("\n") == [
        HEADER,
        "远山股份有限公司",
        "关于股份质押的公告",
        PROSE,
        "一、备查文件",
        "远山股份有限公司董事会",
        "2018年5月23日",
    ]
    cut = document.text.index(PROSE) + 2 * LINE - 2
    assert (document.page_at(cut - 1), document.page_at(cut)) == (1, 2)
    assert document.meta == {"ocr": False}


def test_a_wrapped_title_is_one_line():
    page = (
        centred(100, "关于控股股东部分股份解除质押及") + centred(130, "再质押的公告") + wrapped(170)
    )
    assert read(page).text == f"关于控股股东部分股份解除质押及再质押的公告\n{PROSE}"


def test_imitation_bold_is_undoubled_and_real_doubles_stay():
    page = "".join(text(LEFT + shift, 100, "王珊珊质押1100股") for shift in (0, 0.4, 0.8))
    assert read(page).text == "王珊珊质押1100股"


def test_a_diagonal_watermark_stays_out_of_the_text():
    mark = "q 0.7 0.7 -0.7 0.7 200 660 cm\n" + text(0, 842, "内部资料", 30) + "Q\n"
    assert read(wrapped(120) + mark).text == PROSE


def test_a_lone_character_in_a_font_that_is_not_installed_is_read():
    pieces = [(0, "2018"), (24, "年"), (36, "3"), (42, "月")]
    assert read("".join(text(LEFT + x, 100, words) for x, words in pieces)).text == "2018年3月"


def test_a_page_turned_on_its_side():
    page = "q 0 1 -1 0 842 0 cm\n" + table(400, [COLUMNS, ["林远", "500", "青江银行"]]) + "Q\n"
    assert rows(read(page, rotate=90)) == [COLUMNS, ["林远", "500", "青江银行"]]


def test_wrapped_cells_come_out_in_one_piece():
    bank = "青江\n银行\n股份\n有限\n公司\n临海\n新区\n支行"
    document = read(
        table(
            100,
            [COLUMNS, ["Far Hill\nLimited", "4,500,\n000", bank], ["林远", "1,000\n2,000", "-"]],
        )
    )
    assert rows(document)[1:] == [
        ["Far Hill Limited", "4,500,000", bank.replace("\n", "")],
        ["林远", "1,000 2,000", "-"],
    ]


def test_merged_cells():
    page = cell(72, 100, 90, 40, "股东") + cell(162, 100, 180, 20, "减持前")
    page += cell(162, 120, 90, 20, "股数") + cell(252, 120, 90, 20, "比例")
    document = read(page)
    assert document.text == "股东\t减持前\t\n\t股数\t比例"
    assert cell_spans(document) == {
        "股东": (0, 0, 2, 1),
        "减持前": (0, 1, 1, 2),
        "股数": (1, 1, 1, 1),
        "比例": (1, 2, 1, 1),
    }


def test_shading_makes_no_rows_and_a_box_no_table():
    shading = fill(72, 100, 270, 32, 0.8) + fill(76, 115, 86, 1.5, 0.8) + fill(100, 100, 2, 32, 0.8)
    page = shading + table(100, [["股东\n名称", *COLUMNS[1:]], ["林远", "500", "青江银行"]])
    document = read(page + cell(72, 300, 300, 20, "本公司保证公告内容真实。"))
    assert rows(document) == [COLUMNS, ["林远", "500", "青江银行"], ["本公司保证公告内容真实。"]]
    assert len(document.tables) == 1


@pytest.mark.parametrize(
    ("above", "below", "expected"),
    [
        (
            [["林远", "500", "青江银行"]],
            [COLUMNS, ["周岚", "600", "白石证券"]],
            [["林远", "500", "青江银行"], ["周岚", "600", "白石证券"]],
        ),
        (
            [["林远", "500", "青江银行"]],
            [["周岚", "600", "白石证券"]],
            [["林远", "500", "青江银行"], ["周岚", "600", "白石证券"]],
        ),
        (
            [["林远", "4,500,", "青江银行股份"]],
            [COLUMNS, ["", "000", "有限公司"]],
            [["林远", "4,500,000", "青江银行股份有限公司"]],
        ),
        (
            [["远山控股", "500", "青江银行"]],
            [["集团", "", ""]],
            [["远山控股集团", "500", "青江银行"]],
        ),
        (
            [["林远", "1,500", "青江银行股份"]],
            [["", "2,600", "有限公司"]],
            [["林远", "1,500", "青江银行股份有限公司"], ["", "2,600", ""]],
        ),
        (
            [["林远", "500", "青江银行"]],
            [["合计", "500", ""]],
            [["林远", "500", "青江银行"], ["合计", "500", ""]],
        ),
        ([], [["林远", "500", "青江银行"]], [["林远", "500", "青江银行"]]),
    ],
    ids=[
        "header again",
        "no header",
        "cut number",
        "cut name",
        "cut merged cell",
        "total",
        "header alone",
    ],
)
def test_a_table_crosses_the_page(above, below, expected):
    document = read(table(700, [COLUMNS, *above]) + text(290, 800, "1"), table(72, below))
    assert rows(document) == [COLUMNS, *expected]
    assert len(document.tables) == 1


def test_a_different_table_on_the_next_page_stays_apart():
    first = table(700, [COLUMNS, ["林远", "500", "青江银行"]])
    document = read(first, table(72, [["名称", "比例"], ["周岚", "5%"]]))
    assert [document.page_at(found.start) for found in document.tables] == [1, 2]


def test_encrypted_and_truncated_files():
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"
    assert "encrypted" in read(wrapped(100), trailer=lock).error
    assert "truncated" in read_one(pdf(wrapped(100))[:-40], "a.pdf").error


def test_threads_may_read_at_once():
    def apart(page):
        return next(read_apart(split_bytes(pdf(page), "a.pdf"))).text

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(apart, [wrapped(100)] * 4)) == {PROSE}


class TestWithoutOcr:
    @pytest.fixture(autouse=True)
    def no_ocr(self, monkeypatch):
        monkeypatch.setattr(yaosu.read.pdf, "find_spec", lambda name: None)

    def test_a_scan_names_the_install_command(self):
        assert 'pip install ".[ocr]"' in read(picture() + text(290, 800, "1")).error

    def test_a_font_without_a_map_to_unicode_counts_as_a_scan(self):
        data = pdf(wrapped(100)).replace(b"UniGB-UTF16-H", b"Identity-H   ")
        assert "no usable text layer" in read_one(data.replace(b"(GB1)", b"(Own)"), "a.pdf").error

    def test_a_typed_cover_does_not_hide_a_scan(self):
        assert "page 2" in read(centred(100, "股份质押公告"), picture()).error

    def test_a_blank_page_is_harmless_and_a_sealed_last_page_is_named(self):
        body = "".join(wrapped(100 + 60 * i) for i in range(4))
        assert read(body, "", picture()).meta == {"ocr": False, "unread_pages": [3]}


@pytest.mark.parametrize("angle", [1, 90, 180, 270])
def test_a_scanned_table_at_any_turn(angle):
    pytest.importorskip("rapidocr")
    from PIL import Image, ImageDraw, ImageFont

    # Latin words, because Pillow's own font is the only one that every machine has.
    expected = [["Holder", "Shares"], ["Far Hill", "4,500,000"]]
    image = Image.new("L", (595 * 2, 842 * 2), 255)
    pen = ImageDraw.Draw(image)
    for row, cells in enumerate(expected):
        for column, words in enumerate(cells):
            x, y = 300 + 250 * column, 700 + 70 * row
            pen.rectangle((x, y, x + 250, y + 70), outline=0, width=2)
            pen.text((x + 25, y + 18), words, font=ImageFont.load_default(28))
    image = image.rotate(angle, Image.Resampling.BICUBIC, fillcolor=255)
    document = read(picture(), image=(*image.size, image.tobytes()))
    assert rows(document) == expected
    assert document.meta == {"ocr": True}
