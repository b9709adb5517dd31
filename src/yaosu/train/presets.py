"""The ways to start afresh from a pretrained encoder."""

import random
from collections.abc import Sequence

import numpy as np

from yaosu.errors import UsageError
from yaosu.labels.example import Example
from yaosu.prepare.clean import clean
from yaosu.schema import Schema
from yaosu.train.learn import new_part
from yaosu.train.loop import Settings
from yaosu.train.shrink import draw, prune
from yaosu.train.store import TrainablePart

PRESETS = {
    "shared": Settings(encoder_rate=1e-4, layer_decay=0.9, frozen=1 / 3),
    "compact": Settings(),
    # The paper takes a step for each eight questions, which is about this many tokens.
    "paper": Settings(encoder_rate=1e-5, reader_rate=1e-5, step_tokens=640, focal=True),
}
_SAMPLE_ROWS, _SAMPLE_LENGTH = 96, 128


def afresh(
    encoder_name: str, preset: str, schema: Schema, examples: Sequence[Example], seed: int
) -> TrainablePart:
    """An untrained part for all of `schema`. A compact one is pruned on the examples' texts."""
    from yaosu.train.pretrained import load_pretrained

    if preset not in PRESETS:
        raise UsageError(f"unknown preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    encoder, vocab = load_pretrained(encoder_name, paired=preset == "paper")
    if preset == "compact":
        stream = vocab.encode("".join(clean(e.document.text).text for e in examples))
        stream = np.resize(stream, max(len(stream), 2 * _SAMPLE_LENGTH))
        sample, full = (
            draw(stream, _SAMPLE_ROWS, _SAMPLE_LENGTH, random.Random(seed)),
            encoder.shape,
        )
        encoder = prune(
            encoder, sample, -(-2 * full.layers // 3), -(-full.heads // 2), full.feed_forward // 6
        )
    return new_part(encoder, vocab, schema, list(schema.types), seed)
