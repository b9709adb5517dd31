from dataclasses import replace
from pathlib import Path

import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import archive, docx, lines, pdf, read_bytes, read_file, read_one, xlsx

from yaosu.document import Document, Failure
from yaosu.read import find_files, limits

GOOD = {
    "a.pdf": pdf(lines(100, "质押公告"), lines(100, "第二页的文字")),
    "a.docx": docx("<p><r><t>质押公告</t></r></p>"),
    "a.xlsx": xlsx(甲=[["text", "n"], ["质押公告", 1]]),
    "a.parquet": pandas.DataFrame({"text": ["质押公告"]}).to_parquet(),
    "a.zip": archive({"a.txt": "质押公告", "b.txt": "质押公告"}),
    "a.html": "<table><tr><td>质押<td>公告</table>".encode(),
    "a.md": "质押|公告\n-|-\n1|2".encode(),
    "a.csv": 'id,text\n1,"质押公告"\n'.encode(),
    "a.jsonl": '{"text": "质押公告"}\n'.encode(),
    "a.txt": "质押公告".encode(),
}


def test_folders_are_sorted_and_nothing_but_hidden_files_is_passed_over(tmp_path):
    for name in ["b.txt", "a/z.TXT", "c.png", ".git/x.txt", "~$lock.docx"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("公告", "utf-8")
    items = [
        item for path in find_files([tmp_path, tmp_path / "gone.pdf"]) for item in read_file(path)
    ]
    assert [item.id for item in items] == ["z.TXT", "b.txt", "c.png", "gone.pdf"]
    assert items[0].source == str(tmp_path / "a" / "z.TXT")
    assert "unsupported file type .png" in items[2].error
    assert "cannot be read" in items[3].error


def test_a_link_back_to_the_folder_ends(tmp_path):
    (tmp_path / "a.txt").touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    assert list(find_files([tmp_path])) == [tmp_path / "a.txt"]


def test_a_zip_with_windows_names_and_bad_members():
    name = "股权质押公告.txt".encode("gbk")
    members = {
        "b/" + "x" * len(name): "甲",
        "a.pdf": "",
        "__MACOSX/a.pdf": "",
        "c.zip": GOOD["a.zip"],
    }
    bad, good, nested = read_bytes(archive(members).replace(b"x" * len(name), name), "in.zip")
    assert bad.error == "not a PDF: the file is empty"
    assert (good.id, good.source, good.text) == (
        "股权质押公告.txt",
        "in.zip/b/股权质押公告.txt",
        "甲",
    )
    assert "archive inside an archive" in nested.error


def test_the_name_of_an_upload_is_never_opened(tmp_path):
    (tmp_path / "a.txt").write_text("on disk")
    assert read_one("sent", str(tmp_path / "a.txt")).text == "sent"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \n", "no text"),
        ("a.csv", b"id,text\n", "no rows"),
        ("a.pdf", b"<html>404</html>", "not a PDF: it is a web page"),
        ("a.txt", GOOD["a.pdf"], "not text: it is a PDF"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
        ("a.docx", GOOD["a.xlsx"], "not a Word file"),
        ("a.xlsx", GOOD["a.docx"], "not an Excel file"),
        ("a.docx", GOOD["a.docx"][:-30], "truncated"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(name, data, cause):
    failure = read_one(data, name)
    assert failure.id == name
    assert cause in failure.error


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("FILE_BYTES", "a.pdf"),
        ("PAGES", "a.pdf"),
        ("PAGE_OBJECTS", "a.pdf"),
        ("CHARACTERS", "a.txt"),
        ("CHARACTERS", "a.jsonl"),
        ("LINE_BYTES", "a.csv"),
        ("MARKUP_BYTES", "a.docx"),
        ("TABLE_CELLS", "a.html"),
        ("SHEET_CELLS", "a.xlsx"),
        ("OFFICE_BYTES", "a.docx"),
        ("ZIP_BYTES", "a.zip"),
        ("ZIP_MEMBERS", "a.zip"),
    ],
)
def test_input_past_a_limit_is_refused(limit, name, monkeypatch):
    assert all(isinstance(item, Document) for item in read_bytes(GOOD[name], name))
    monkeypatch.setattr(limits, limit, lowered := replace(getattr(limits, limit), most=1))
    assert f"limit of 1 {lowered.unit}" in read_one(GOOD[name], name).error


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[1] / "docs" / "inputs.md").read_text("utf-8")
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            assert f"| {limit.most:,} | {limit.unit} |" in manual


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(list(GOOD)), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=20))
def test_damage_never_raises_and_never_passes_in_silence(name, where, lost, noise):
    at = int(where * len(GOOD[name]))
    items = list(read_bytes(GOOD[name][:at] + noise + GOOD[name][at + lost :], name))
    assert items
    for item in items:
        assert (item.error if isinstance(item, Failure) else item.id + item.text).encode()
