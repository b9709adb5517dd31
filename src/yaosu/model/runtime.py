"""A model's networks on ONNX Runtime."""

import os
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yaosu.model.folder import Folder, PartInfo
from yaosu.model.vocab import Vocab

# The runtime reads this when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

Floats = NDArray[np.float32]


class Graph:
    """One thread a call and one passage a call: a result never depends on its neighbours, which
    it would in a batch, where int8 scales are shared. Threads may call it side by side."""

    def __init__(self, data: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(data, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, *inputs: NDArray[Any]) -> list[Floats]:
        outputs: list[Floats] = self._session.run(
            None, dict(zip(self._inputs, inputs, strict=True))
        )
        return outputs


@dataclass(frozen=True, eq=False)
class Part:
    info: PartInfo
    vocab: Vocab
    encoder: Graph
    heads: Graph
    reader: Graph
    filter: Graph


def load_parts(folder: Folder) -> list[Part]:
    @cache
    def encoder(path: str) -> tuple[Vocab, Graph]:
        vocab = Vocab(folder.read(path, "vocab.txt").decode())
        return vocab, Graph(folder.read(path, "encoder.onnx"))

    return [
        Part(
            info,
            *encoder(info.encoder),
            *(Graph(folder.read(info.path, f"{n}.onnx")) for n in ("heads", "reader", "filter")),
        )
        for info in folder.parts
    ]
