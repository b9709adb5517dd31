"""Characters to token ids. One character is one token, so glued table digits can be parted."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SPECIAL = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
PAD, UNK, CLS, SEP = range(len(SPECIAL))

Ids = NDArray[np.int64]


class Vocab:
    def __init__(self, characters: str) -> None:
        self.characters = characters
        codes = [ord(char) for char in characters]
        self._ids = np.full(max(codes) + 2, UNK, dtype=np.int64)
        self._ids[codes] = np.arange(len(SPECIAL), len(self))

    def __len__(self) -> int:
        return len(SPECIAL) + len(self.characters)

    def encode(self, text: str) -> Ids:
        codes = np.frombuffer(text.encode("utf-32-le"), dtype=np.uint32)
        return self._ids.take(codes, mode="clip")


def framed(ids: Sequence[int] | Ids) -> Ids:
    """A passage as the encoder expects it."""
    return np.concatenate(([CLS], ids, [SEP]), dtype=np.int64)
