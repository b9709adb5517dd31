"""PyTorch modules to ONNX graphs and back. Tensors keep their names, so nothing else is stored."""

import io
import warnings
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from yaosu.train.encoder import Encoder
from yaosu.train.quantise import quantise, quantise_lstms, restored


def to_graph(
    module: nn.Module, inputs: Mapping[str, tuple[Tensor, int | None]], int8: bool
) -> bytes:
    """`inputs` gives each input's sample, and its axis of varying length."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but the newer one unrolls an LSTM to a fixed length.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(sample for sample, _ in inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes={n: {a: f"{n}_length"} for n, (_, a) in inputs.items() if a is not None},
            opset_version=20,
            export_params=False,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    graph = model.graph
    del graph.input[len(inputs) :]
    weights = {name: tensor.float() for name, tensor in module.state_dict().items()}
    # The exporter defines a weight that equals another as a copy of it; ours are all stored.
    own = [node for node in graph.node if node.output[0] not in weights]
    del graph.node[:]
    graph.node.extend(own)
    if int8 and isinstance(module, Encoder):
        quantise(graph, weights)
    elif int8:
        quantise_lstms(model)
    graph.initializer.extend(
        numpy_helper.from_array(t.numpy(), name) for name, t in weights.items()
    )
    for node in graph.node:
        node.doc_string = ""
    return bytes(model.SerializeToString())


def weights_of(data: bytes) -> dict[str, Tensor]:
    stored = {
        tensor.name: torch.from_numpy(np.array(numpy_helper.to_array(tensor)))
        for tensor in onnx.load_from_string(data).graph.initializer
    }
    return restored(stored)
