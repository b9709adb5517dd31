from dataclasses import replace

import pytest

from yaosu.document import Document
from yaosu.labels.example import Example, Label, Record
from yaosu.labels.load import every_role
from yaosu.schema import builtin_schema
from yaosu.train.variants import Varier

SCHEMA = builtin_schema()


def won(text, **words):
    labels = [Label(r, w, (text.index(w), text.index(w) + len(w))) for r, w in words.items()]
    return Example(Document(text), (Record("中标", tuple(labels)),), every_role(SCHEMA))


EXAMPLES = [
    won(
        "白鹭电气中标300万元，白鹭电气称影响不大。",
        中标方="白鹭电气",
        trigger="中标",
        中标金额="300万元",
    ),
    won("南岭建工集团以2.5亿元中标。", 中标方="南岭建工集团", trigger="中标", 中标金额="2.5亿元"),
    won("远帆中标远帆港的工程。", 中标方="远帆", trigger="中标", 招标方="远帆港"),
]


def test_variants_keep_their_labels_on_their_words():
    made = list(Varier(EXAMPLES, SCHEMA, 0).varied(EXAMPLES, epochs=40, share=0.5, paired=0.8))
    for example in made:
        for label in (label for record in example.records for label in record.labels):
            assert example.document.text[slice(*label.span)] == label.text
    texts = [example.document.text for example in made]
    assert any("南岭建工集团中标" in t and "南岭建工集团称" in t for t in texts)
    assert all("远帆中标远帆港" in t for t in texts if "的工程" in t)
    assert {len(example.records) for example in made} == {1, 2}
    assert sum(e.weight * len(e.records) for e in made) == pytest.approx(len(EXAMPLES))


def test_labels_without_offsets_are_left_as_they_are():
    plain = replace(EXAMPLES[0], records=(Record("中标", (Label("中标方", "白鹭电气"),)),))
    assert list(Varier(EXAMPLES, SCHEMA, 0).varied([plain], epochs=5, share=0.5, paired=0.8)) == [
        plain
    ]
