"""Stage one: bert-base-chinese, cut to 8 thin layers that imitate the full ones."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import torch

from yaosu.model.vocab import Vocab
from yaosu.prepare.clean import clean
from yaosu.train.encoder import Encoder
from yaosu.train.pretrained import load_pretrained
from yaosu.train.shrink import draw, imitate, prune

PRETRAINED = "google-bert/bert-base-chinese"
STEPS = 2400


def _texts(data: Path) -> Iterator[str]:
    for name in ("fewfc/full/train_base", "fewfc/full/train_trans", "ccks2020/train"):
        for line in (data / f"{name}.jsonl").read_text("utf-8").splitlines():
            yield json.loads(line)["content"][:600]
    for _, document in json.loads((data / "chfinann/train.json").read_text("utf-8")):
        yield "".join(document["sentences"])[:400]


def thin_encoder(data: Path) -> tuple[Encoder, Vocab]:
    torch.manual_seed(0)
    full, vocab = load_pretrained(PRETRAINED)
    stream = vocab.encode("".join(clean(text).text for text in _texts(data)))
    thin = prune(full, draw(stream, 96, 128, random.Random(0)), 8, heads=6, feed_forward=512)

    def report(step: int, gap: float) -> None:
        if step % 100 == 0:
            print(f"imitation step {step} of {STEPS}: squared error {gap:.4f}", flush=True)

    imitate(thin, full, stream, STEPS, report)
    return thin, vocab
