"""A model as training holds it, and its way to and from a model folder."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import tomli_w
import torch

from yaosu.model.folder import FORMAT, MANIFEST, SCHEMA, Folder, PartInfo
from yaosu.model.vocab import Vocab
from yaosu.schema import Schema
from yaosu.train.encoder import Encoder, Shape
from yaosu.train.graphs import to_graph, weights_of
from yaosu.train.network import WIDTH, PartNetwork


@dataclass
class TrainablePart:
    encoder: Encoder
    vocab: Vocab
    network: PartNetwork
    owns: list[str]


def load_trainable(folder: Folder) -> list[TrainablePart]:
    @cache
    def encoder(path: str) -> tuple[Encoder, Vocab]:
        vocab = Vocab(folder.read(path, "vocab.txt").decode())
        built = Encoder(Shape(**json.loads(folder.read(path, "shape.json"))), len(vocab))
        built.load_state_dict(weights_of(folder.read(path, "encoder.onnx")))
        return built, vocab

    parts = []
    for info in folder.parts:
        shared, vocab = encoder(info.encoder)
        network = PartNetwork(shared.shape.width, info.types, info.slots, info.joined)
        for name, module in network.named_children():
            module.load_state_dict(weights_of(folder.read(info.path, f"{name}.onnx")))
        parts.append(TrainablePart(shared, vocab, network, list(info.owns)))
    return parts


def save(
    path: Path,
    name: str,
    schema: Schema,
    parts: list[TrainablePart],
    int8: bool = True,
    dev_f1: float | None = None,
) -> None:
    """The model's name gains a digest of its files, so that output says which model made it."""
    files: dict[str, bytes] = {}
    encoders: dict[Encoder, str] = {}
    infos = []
    for index, part in enumerate(parts):
        if part.encoder not in encoders:
            encoders[part.encoder] = place = f"encoders/{len(encoders)}"
            files |= {f"{place}/{file}": data for file, data in _encoder_files(part, int8)}
        files |= {f"parts/{index}/{file}": data for file, data in _part_files(part, int8)}
        network, place = part.network, encoders[part.encoder]
        infos.append(
            PartInfo(
                f"parts/{index}", place, network.types, network.slots, part.owns, network.joined
            )
        )
    checksums = {file: zlib.crc32(data) for file, data in files.items()}
    manifest = {
        "format": FORMAT,
        "name": f"{name}-{zlib.crc32(str(checksums).encode()):08x}",
        "dev_f1": dev_f1,
        "parts": [asdict(info) for info in infos],
        "crc32": checksums,
    }
    files[SCHEMA] = tomli_w.dumps(schema.to_dict()).encode()
    files[MANIFEST] = (json.dumps(manifest, ensure_ascii=False, indent=1) + "\n").encode()
    for file, data in files.items():
        (path / file).parent.mkdir(parents=True, exist_ok=True)
        (path / file).write_bytes(data)


def _encoder_files(part: TrainablePart, int8: bool) -> Iterator[tuple[str, bytes]]:
    yield "vocab.txt", part.vocab.characters.encode()
    yield "shape.json", json.dumps(asdict(part.encoder.shape)).encode()
    yield "encoder.onnx", to_graph(part.encoder, {"ids": (torch.ones(1, 9).long(), 1)}, int8)


def _part_files(part: TrainablePart, int8: bool) -> Iterator[tuple[str, bytes]]:
    ids = torch.ones(1, 9).long()
    inputs: dict[str, dict[str, tuple[torch.Tensor, int | None]]] = {
        "heads": {"states": (torch.zeros(1, 9, part.encoder.shape.width), 1)},
        "reader": {
            "states": (torch.zeros(1, 9, WIDTH), 1),
            "kind": (ids[0, :1], None),
            "distance": (ids, 1),
        },
        "filter": {"bigrams": (ids[0], 0), "ends": (torch.tensor([0, 4, 9]), 0)},
    }
    if part.network.joined:
        inputs["reader"] = inputs["heads"]
    for name, module in part.network.named_children():
        yield f"{name}.onnx", to_graph(module, inputs[name], int8)
