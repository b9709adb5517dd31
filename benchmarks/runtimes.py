"""ONNX Runtime against OpenVINO, text in to events out: python -m benchmarks.runtimes DATA WORK.

Needs `openvino` and `nncf`, and the recipe's `final` models in WORK.
"""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import yaosu
from benchmarks.inputs import contents, fewfc_files, fewfc_gold
from yaosu.evaluate.run import score_model
from yaosu.extractor import Extractor
from yaosu.model import runtime
from yaosu.model.vocab import Vocab, framed
from yaosu.prepare.clean import clean

# OpenVINO and its quantiser send usage statistics unless these are set.
os.environ["CI"] = os.environ["NNCF_CI"] = "true"
import nncf
import openvino

_CALIBRATION = 128


class OpenVinoGraph:
    """Stands in for `runtime.Graph`. The encoder gets static int8 scales from `samples`."""

    def __init__(self, samples: list[Any], data: bytes) -> None:
        core = openvino.Core()
        model = core.read_model(data)
        if [given.any_name for given in model.inputs] == ["ids"]:
            model = nncf.quantize(
                model, nncf.Dataset(samples), model_type=nncf.ModelType.TRANSFORMER
            )
        options = {"INFERENCE_NUM_THREADS": 1, "NUM_STREAMS": 1, "ENABLE_CPU_PINNING": False}
        # One copy for each of the two threads, so that they do not queue for one stream.
        copies = (core.compile_model(model, "CPU", options) for _ in range(2))
        self._idle = [copy.create_infer_request() for copy in copies]

    def __call__(self, *inputs: Any) -> list[Any]:
        request = self._idle.pop()
        try:
            return list(request.infer(list(inputs)).values())
        finally:
            self._idle.append(request)


def measure(extractor: Extractor, data: Path) -> dict[str, float]:
    files, gold = fewfc_files(data, "dev"), fewfc_gold(data, "dev")
    figures = {"argument_f1": round(score_model(extractor, gold).to_dict()["argument_f1"], 3)}
    for name, paths in {"sentences": files, "announcements": [data / "ccks2020/dev.jsonl"]}.items():
        texts, start = contents(*paths), time.perf_counter()
        list(extractor.extract_many(texts))
        figures[name] = round(sum(map(len, texts)) / (time.perf_counter() - start))
    return figures


if __name__ == "__main__":
    folder, work = Path(sys.argv[1]), Path(sys.argv[2])
    measured = {"onnxruntime": measure(yaosu.load(work / "final"), folder)}
    vocab = Vocab((work / "final/encoders/0/vocab.txt").read_text("utf-8"))
    sample = contents(folder / "fewfc/full/train_base.jsonl")[:_CALIBRATION]
    rows = [framed(vocab.encode(clean(text).text))[None] for text in sample]
    with patch.object(runtime, "Graph", partial(OpenVinoGraph, rows)):
        measured["openvino"] = measure(yaosu.load(work / "final.float"), folder)
    print(json.dumps(measured, indent=1))
