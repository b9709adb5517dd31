"""Builders of small PDF, Word, Excel and zip files for tests."""

import io
import zipfile
import zlib

from yaosu.read import Unread, split_bytes, split_file

LEFT, SIZE, LINE = 72, 12, 37  # A line of 37 Chinese characters fills the column.


def text(x, y, words, size=SIZE):
    """Page content. `y` is the baseline's distance from the top of an A4 page."""
    return f"BT /F {size} Tf {x} {842 - y} Td <{words.encode('utf-16-be').hex()}> Tj ET\n"


def lines(y, *rows, x=LEFT):
    return "".join(text(x, y + 20 * i, row) for i, row in enumerate(rows))


def centred(y, words, size=16):
    return text(294 - len(words) * size / 2, y, words, size)


def fill(x, y, width, height, grey=0):
    return f"q {grey} g {x} {842 - y - height} {width} {height} re f Q\n"


def cell(x, y, width, height, words):
    """A ruled cell. `words` has a line break wherever the cell wraps."""
    border = f"{x} {842 - y - height} {width} {height} re S\n"
    rows = enumerate(words.split("\n"))
    return border + "".join(text(x + 4, y + 13 + 12 * i, row, 10) for i, row in rows if row)


def table(y, rows, width=90):
    content = ""
    for row in rows:
        height = 8 + 12 * max(words.count("\n") + 1 for words in row)
        content += "".join(cell(LEFT + i * width, y, width, height, w) for i, w in enumerate(row))
        y += height
    return content


def picture(width=595, height=842):
    return f"q {width} 0 0 {height} 0 0 cm /I Do Q\n"


def pdf(*pages, rotate=0, trailer="", image=(1, 1, b"\xff")):
    """A PDF of these page contents. `image` is the grey (width, height, pixels) of `picture`."""

    def stream(data, settings=""):
        return f"<<{settings}/Length {len(data)}>>stream\n".encode() + data + b"\nendstream"

    kids = " ".join(f"{5 + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(),
        b"<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UTF16-H/DescendantFonts"
        b"[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/DW 1000/W[1 95 500]"
        b"/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>",
        stream(
            zlib.compress(image[2]),
            f"/Subtype/Image/Width {image[0]}/Height {image[1]}/ColorSpace/DeviceGray"
            "/BitsPerComponent 8/Filter/FlateDecode",
        ),
    ]
    for i, content in enumerate(pages):
        page = (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Rotate {rotate}/Contents {6 + 2 * i}"
            " 0 R/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R>>>>>>"
        )
        objects += [page.encode(), stream(content.encode())]
    data, index = b"%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n".encode() + body + b"\nendobj\n"
    index += f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\n"
    return data + f"{index}startxref\n{len(data)}\n%%EOF\n".encode()


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in members.items():
            package.writestr(name, data)
    return buffer.getvalue()


def docx(body, header=""):
    """`body` and `header` are WordprocessingML without a namespace prefix."""
    space = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return archive(
        {
            "word/document.xml": f"<document {space}><body>{body}</body></document>",
            "word/header1.xml": f"<hdr {space}>{header}</hdr>",
        }
    )


def xlsx(**sheets):
    import xlsxwriter

    buffer = io.BytesIO()
    settings = {"in_memory": True, "default_date_format": "yyyy/m/d"}
    with xlsxwriter.Workbook(buffer, settings) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def read_one(data, name):
    (item,) = read_bytes(data.encode() if isinstance(data, str) else data, name)
    return item


def cell_spans(document):
    """Each cell's text with its (row, column, rows, columns)."""
    return {
        document.text[c.start : c.end]: (c.row, c.column, c.rows, c.columns)
        for found in document.tables
        for c in found.cells
    }


def read_here(pieces):
    """The documents, read in this process, where a test can lower the limits."""
    return [d for piece in pieces for d in (piece.read() if isinstance(piece, Unread) else [piece])]


def read_bytes(*arguments):
    return iter(read_here(split_bytes(*arguments)))


def read_file(*arguments):
    return iter(read_here(split_file(*arguments)))
