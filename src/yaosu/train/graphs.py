"""PyTorch modules to ONNX graphs and back. Tensors keep their names, so nothing else is stored."""

import io
import warnings
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

# Seven bits: processors without VNNI add pairs of products in 16 bits, which eight would overflow.
_LEVELS = 63
_SCALE = ".scale"
# A few tokens bring these matrices huge values, which would coarsen a scale that all share.
_UNEVEN = ("up.weight", "down.weight")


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
    if int8:
        _quantise(graph, weights)
    graph.initializer.extend(
        numpy_helper.from_array(t.numpy(), name) for name, t in weights.items()
    )
    for node in graph.node:
        node.doc_string = ""
    return bytes(model.SerializeToString())


def _quantise(graph: onnx.GraphProto, weights: dict[str, Tensor]) -> None:
    """Store matrices as int8 with a scale a row. The runtime fuses these nodes when it loads."""
    transposed = {
        n.output[0]: n.input[0]
        for n in graph.node
        if n.op_type == "Transpose" and n.input[0] in weights
    }
    nodes = []
    for node in graph.node:
        out, after = node.output[0], []
        if node.op_type == "MatMul" and node.input[1] in transposed:
            name = transposed[node.input[1]]
            levels, weights[name + _SCALE] = _levels(weights[name])
            weights[name] = levels.T.contiguous()
            given = node.input[0]
            if name.endswith(_UNEVEN):
                nodes += _evened(given, out)
                given, scaled, out = f"{out}/even", out, f"{out}/product"
                after = [helper.make_node("Mul", [out, f"{scaled}/size"], [scaled])]
            nodes += [
                helper.make_node("DynamicQuantizeLinear", [given], [f"{out}/{p}" for p in "qsz"]),
                helper.make_node("Mul", [f"{out}/s", name + _SCALE], [f"{out}/scale"]),
                helper.make_node("MatMulInteger", [f"{out}/q", name, f"{out}/z"], [f"{out}/int"]),
            ]
        elif node.op_type == "Gather" and node.input[0] in weights:
            name = node.input[0]
            weights[name], scale = _levels(weights[name], 127)
            weights[name + _SCALE] = scale[:, None]
            nodes += [
                helper.make_node("Gather", [name + _SCALE, node.input[1]], [f"{out}/scale"]),
                helper.make_node("Gather", node.input, [f"{out}/int"]),
            ]
        else:
            nodes += [] if out in transposed else [node]
            continue
        nodes += [
            helper.make_node("Cast", [f"{out}/int"], [f"{out}/float"], to=TensorProto.FLOAT),
            helper.make_node("Mul", [f"{out}/float", f"{out}/scale"], [out]),
            *after,
        ]
    del graph.node[:]
    graph.node.extend(nodes)


def _evened(given: str, out: str) -> list[onnx.NodeProto]:
    """Each token's vector divided by its largest magnitude."""
    return [
        helper.make_node("Constant", [], [f"{out}/axis"], value_ints=[-1]),
        helper.make_node("Abs", [given], [f"{out}/abs"]),
        helper.make_node("ReduceMax", [f"{out}/abs", f"{out}/axis"], [f"{out}/size"]),
        helper.make_node("Div", [given, f"{out}/size"], [f"{out}/even"]),
    ]


def _levels(matrix: Tensor, levels: int = _LEVELS) -> tuple[Tensor, Tensor]:
    # A scale of few digits survives the trip back to float, so quantising twice changes nothing.
    scale = (matrix.abs().amax(1).clamp(min=1e-8) / levels).bfloat16().float()
    return (matrix / scale[:, None]).round().clamp(-levels, levels).to(torch.int8), scale


def weights_of(data: bytes) -> dict[str, Tensor]:
    stored = {
        tensor.name: torch.from_numpy(np.array(numpy_helper.to_array(tensor)))
        for tensor in onnx.load_from_string(data).graph.initializer
    }
    weights = {name: tensor for name, tensor in stored.items() if not name.endswith(_SCALE)}
    for name, tensor in weights.items():
        if (scale := stored.get(name + _SCALE)) is not None:
            weights[name] = (tensor * scale).T if scale.dim() == 1 else tensor * scale
    return weights
