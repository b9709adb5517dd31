"""A student that has no labels, and learns from a teacher's scores alone."""

import pytest

import yaosu
from yaosu.document import Document
from yaosu.labels.example import Example
from yaosu.model.folder import BUNDLED, open_folder
from yaosu.model.runtime import load_parts
from yaosu.schema import builtin_schema
from yaosu.train.learn import learn, new_part
from yaosu.train.loop import Settings
from yaosu.train.store import load_trainable, save
from yaosu.train.tutor import Tutor

SCHEMA = builtin_schema()
TEXTS = ["白鹭电气中标南岭电网采购项目，中标金额2.3亿元。", "石桥机械起诉东湖重工侵权。"]


def found(extractor, text):
    events = extractor.extract(text).events
    return [(event.type, [(a.role, a.text) for a in event.arguments]) for event in events]


@pytest.mark.parametrize("tutored", [True, False])
def test_a_fresh_reader_learns_the_events_of_tutored_texts(extractor, tmp_path, tutored):
    folder = open_folder(BUNDLED)
    [old] = load_trainable(folder)
    part = new_part(old.encoder, old.vocab, SCHEMA, list(SCHEMA.types), seed=0)
    examples = [Example(Document(text), (), {}, tutored=tutored) for text in TEXTS]
    settings = Settings(epochs=80, encoder_rate=0, step_tokens=30, accumulate=1)
    learn(part, examples, SCHEMA, settings, tmp_path / "run.pt", Tutor(load_parts(folder), SCHEMA))
    save(tmp_path / "student", "student", SCHEMA, [part])
    student = yaosu.load(tmp_path / "student")
    for text in TEXTS:
        assert found(extractor, text)
        assert found(student, text) == (found(extractor, text) if tutored else [])
