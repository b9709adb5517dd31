"""The examples that the bundled model's recipe makes up."""

import random
import re

import pytest

from recipe.denials import asides, denials
from recipe.fillers import Fillers
from recipe.flat_tables import flat_table
from recipe.swaps import Swapper
from yaosu.document import Document
from yaosu.labels.example import TRIGGER, Example, Label, Record
from yaosu.schema import builtin_schema
from yaosu.values import read_value


@pytest.mark.parametrize("kind", ["股东减持", "股东增持", "股权冻结", "股权质押"])
def test_every_row_of_a_flat_table_has_a_holder_and_a_count(kind):
    rng, known = random.Random(0), builtin_schema()[kind]
    for _ in range(50):
        table = flat_table(kind, rng)
        marks = re.findall(r"(R\d)\.([^+}]+)", table.markup)
        assert {role for _, role in marks} <= {role.name for role in known.roles}
        for role in (known.roles[0].name, known.anchor):
            assert [row for row, name in marks if name == role] == list(table.events)
        counts = re.findall(rf"=([^:]+):R\d\.{known.anchor}", table.markup)
        unit = "万股" if table.total.endswith("万股") else "股"
        total = sum(read_value("shares", count + unit).value for count in counts)
        assert total == pytest.approx(read_value("shares", table.total).value, rel=0.05)


def test_a_denial_keeps_the_words_and_loses_the_event():
    record = Record("收购", (Label(TRIGGER, "收购", (5, 7)),))
    told = Example(Document("澄江药业拟收购禾丰生物,股价大涨。"), (record,), {})
    [denied] = denials([told], random.Random(0), weight=1)
    assert re.fullmatch("澄江药业[^拟]{1,3}收购禾丰生物。", denied.document.text)
    assert not denied.records
    assert "收购" in denied.labelled


def test_a_denial_of_something_else_keeps_the_labels_in_place():
    record = Record("收购", (Label(TRIGGER, "收购", (4, 6)), Label("收购公司", "澄江药业", (0, 4))))
    told = Example(Document("澄江药业收购禾丰生物。"), (record,), {})
    [longer] = asides([told], [], random.Random(0), weight=1)
    assert re.fullmatch("澄江药业收购禾丰生物,.*(否认|未|不|辟谣).*。", longer.document.text)
    assert longer.records == told.records


def test_a_swap_changes_the_short_name_and_the_labels_with_the_text():
    name, day = "远山控股集团有限公司", "2018年5月21日"
    labels = (Label("质押方", name), Label("质押开始日期", day))
    text = f"{name}（以下简称“远山集团”）公告，远山集团于{day}质押股份。"
    pledge = Example(Document(text), (Record("股权质押", labels),), {})
    brands = Example(Document(""), (Record("中标", (Label("中标方", "白鹭电气"),)),), {})
    rng = random.Random(1)
    swapped = Swapper([pledge], Fillers([brands], rng), rng).swapped(pledge)
    holder, later = (label.text for label in swapped.records[0].labels)
    assert holder == "白鹭控股集团有限公司"
    assert swapped.document.text == text.replace("远山", "白鹭").replace(day, later)
