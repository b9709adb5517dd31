import html
from itertools import pairwise

import numpy as np
import pytest
from filings import VOW, filing
from hypothesis import given, settings
from hypothesis import strategies as st

from yaosu.prepare.clean import CELL, ROW, clean, fold
from yaosu.prepare.passages import PASSAGE_LIMIT, opening_of, pack, passages
from yaosu.prepare.prepared import prepare
from yaosu.prepare.short_names import find_short_names

PIECES = [
    "  ",
    "\r\n",
    "\n",
    "\t",
    "\u3000",
    "Acme Ltd",
    "😀",
    "👨‍👩‍👧",
    "𠮷",
    "İ",
    "㈱",
    "ﬁ",
    "質押",
    "１２",
    "3",
    "。",
]
PIECES += [
    "<br>",
    "<b",
    "&nbsp;",
    "&amp;",
    "&#20013;",
    "&no;",
    "\ud800",
    "\x00",
    "证券代码：002999",
    VOW,
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(texts)
def test_every_character_of_the_copy_points_at_its_source(text):
    copy = clean(text)
    assert len(copy.text) == len(copy.starts) == len(copy.ends)
    assert all(end <= start for end, start in zip(copy.ends, copy.starts[1:], strict=False))
    for at, char in enumerate(copy.text):
        start, end = copy.to_original(at, at + 1)
        assert copy.from_original(start, end) == (at, at + 1)
        if char not in (" ", CELL, ROW):
            assert fold(html.unescape(text[start:end])) == char


@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts)
def test_sentences_are_in_order_and_cover_plain_text(text):
    prepared = prepare(text)
    sentences = prepared.sentences()
    assert all(start < end for start, end in sentences)
    assert all(before[1] <= after[0] for before, after in pairwise(sentences))
    if not prepared.filing:
        assert "".join(prepared.copy.text[a:b] for a, b in sentences) == prepared.copy.text


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.integers(1, 900), min_size=1, max_size=6))
def test_passages_own_each_character_once_and_fit_the_encoder(sizes):
    sentences = list(pairwise(np.cumsum([0, *sizes]).tolist()))
    cut = [p for run in pack(sentences, PASSAGE_LIMIT) for p in passages(run)]
    assert max(len(p.offsets) for p in cut) <= PASSAGE_LIMIT
    assert np.concatenate([p.offsets[p.own] for p in cut]).tolist() == list(range(sum(sizes)))


@pytest.mark.parametrize(
    ("text", "copy"),
    [
        ("2018 年 4 月 10 日", "2018年4月10日"),
        ("吴<br>卫文&nbsp;先生", "吴卫文先生"),
        ("Acme  Holdings\r\nLtd. 持有", "acme holdings ltd.持有"),
        ("否 53299101 2018年", "否53299101 2018年"),
        ("股東質押１，０００股", "股东质押1,000股"),
        ("甲\t100\n乙\t200\n完", "甲|100¶乙|200¶完"),
        ("a<b且b>c", "a<b且b>c"),
    ],
)
def test_the_models_copy(text, copy):
    assert clean(text).text == copy


@pytest.mark.parametrize("piece", ["字", "一句话，"])
def test_text_without_a_full_stop_is_still_parted(piece):
    sentences = prepare(piece * 9000).sentences()
    assert max(end - start for start, end in sentences) <= 2000
    assert sum(end - start for start, end in sentences) == len(piece) * 9000


def test_the_neeq_field_of_earlier_pledges_is_not_read():
    body = "股东质押500股。\n曾经股权质押情况：2017年质押300股。\n三、备查文件"
    prepared = prepare(filing("股权质押公告", body))
    read = "".join(prepared.copy.text[a:b] for a, b in prepared.sentences())
    assert "股东质押500股。三、备查文件" in read


def test_spelling_keeps_the_script_and_drops_the_markup():
    copy = clean("乾照<br>光電（A&amp;B Ltd）")
    assert copy.spelling(0, len(copy.text)) == "乾照光電（A&B Ltd）"


def test_a_filings_opening_is_its_title_and_first_words_without_the_vow():
    prepared = prepare(
        filing("关于股东股份质押的公告", "公司近日接到股东通知。" + "其他说明。" * 200)
    )
    opening = "".join(prepared.copy.text[a:b] for a, b in opening_of(prepared.sentences()))
    assert "关于股东股份质押的公告公司近日接到股东通知。" in opening
    assert len(opening) < 140


@pytest.mark.parametrize(
    ("definition", "names"),
    [
        ("（以下简称“远山集团”）", ["远山集团"]),
        ("（下称：远山集团）", ["远山集团"]),
        ("(以下简称“远山”或“控股股东”)", ["远山", "控股股东"]),
        ("（「遠山」）", ["远山"]),
        ("（证券代码：600999，以下简称“远山”）", ["远山"]),
        ("（有限合伙）", []),
    ],
)
def test_short_names(definition, names):
    assert find_short_names(clean("远山控股集团有限公司" + definition).text) == dict.fromkeys(
        names, 10
    )
