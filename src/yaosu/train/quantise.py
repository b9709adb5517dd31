"""A graph's products made integer, and its stored weights made float again."""

import onnx
import torch
from onnx import NodeProto, TensorProto
from onnx.helper import make_node, make_opsetid
from torch import Tensor

# Seven bits: processors without VNNI add pairs of products in 16 bits, which eight would overflow.
_LEVELS = 63
_SCALE, _COLUMNS, _EXACT = ".scale", ".columns", ".exact"
_OUTLYING_LEVELS = 253
_RUNTIME_OPS = "com.microsoft"
# A few tokens bring these matrices huge values, which would coarsen a scale that all share.
_UNEVEN = ("up.weight", "down.weight")


def quantise(graph: onnx.GraphProto, weights: dict[str, Tensor]) -> None:
    """Store matrices as int8 with a scale a row. The runtime fuses these nodes when it loads."""
    transposed = {
        n.output[0]: n.input[0]
        for n in graph.node
        if n.op_type == "Transpose" and n.input[0] in weights
    }
    nodes = []
    for node in graph.node:
        out = node.output[0]
        if node.op_type == "MatMul" and node.input[1] in transposed:
            nodes += _product(node.input[0], transposed[node.input[1]], out, weights)
        elif node.op_type == "Gather" and node.input[0] in weights:
            name = node.input[0]
            weights[name], scale = _levels(weights[name], 127)
            weights[name + _SCALE] = scale[:, None]
            nodes += [
                make_node("Gather", [name + _SCALE, node.input[1]], [f"{out}/scale"]),
                make_node("Gather", node.input, [f"{out}/int"]),
                *_scaled(out),
            ]
        elif out not in transposed:
            nodes.append(node)
    del graph.node[:]
    graph.node.extend(nodes)


def _product(given: str, name: str, out: str, weights: dict[str, Tensor]) -> list[NodeProto]:
    """BERT has a few weights fifty times the usual size, beside which the rest of their rows would
    round to zero. Their columns stay in float."""
    # The scales survive a trip through int8, so a second export picks the same columns.
    limit = 2 ** (_OUTLYING_LEVELS * _levels(weights[name])[1].median()).log2().ceil()
    columns = (weights[name].abs().amax(0) > limit).nonzero()[:, 0]
    if not len(columns):
        return _integer_product(given, name, out, weights)
    weights[name + _COLUMNS], weights[name + _EXACT] = columns, weights[name][:, columns].T
    weights[name] = weights[name].index_fill(1, columns, 0)
    return [
        *_integer_product(given, name, f"{out}/most", weights),
        make_node("Gather", [given, name + _COLUMNS], [f"{out}/few"], axis=-1),
        make_node("MatMul", [f"{out}/few", name + _EXACT], [f"{out}/exact"]),
        make_node("Add", [f"{out}/most", f"{out}/exact"], [out]),
    ]


def _integer_product(
    given: str, name: str, out: str, weights: dict[str, Tensor]
) -> list[NodeProto]:
    levels, weights[name + _SCALE] = _levels(weights[name])
    weights[name] = levels.T.contiguous()

    def product(given: str, out: str) -> list[NodeProto]:
        return [
            make_node("DynamicQuantizeLinear", [given], [f"{out}/{p}" for p in "qsz"]),
            make_node("Mul", [f"{out}/s", name + _SCALE], [f"{out}/scale"]),
            make_node("MatMulInteger", [f"{out}/q", name, f"{out}/z"], [f"{out}/int"]),
            *_scaled(out),
        ]

    if not name.endswith(_UNEVEN):
        return product(given, out)
    return [
        make_node("Constant", [], [f"{out}/axis"], value_ints=[-1]),
        make_node("Abs", [given], [f"{out}/abs"]),
        make_node("ReduceMax", [f"{out}/abs", f"{out}/axis"], [f"{out}/size"]),
        make_node("Div", [given, f"{out}/size"], [f"{out}/even"]),
        *product(f"{out}/even", f"{out}/product"),
        make_node("Mul", [f"{out}/product", f"{out}/size"], [out]),
    ]


def quantise_lstms(model: onnx.ModelProto) -> None:
    """Their weights stay float in the file, for training. The runtime rounds them as it loads."""
    nodes = [made for node in model.graph.node for made in _integer_lstm(node)]
    if len(nodes) > len(model.graph.node):
        del model.graph.node[:]
        model.graph.node.extend(nodes)
        model.opset_import.append(make_opsetid(_RUNTIME_OPS, 1))


def _integer_lstm(node: NodeProto) -> list[NodeProto]:
    if node.op_type != "LSTM":
        return [node]
    given, *matrices = node.input[:3]
    nodes = []
    for w in matrices:
        nodes += [
            make_node("Constant", [], [f"{w}/axis"], value_ints=[1]),
            make_node("Constant", [], [f"{w}/levels"], value_float=float(_LEVELS)),
            make_node("Transpose", [w], [f"{w}/t"], perm=[0, 2, 1]),
            make_node("Abs", [f"{w}/t"], [f"{w}/abs"]),
            make_node("ReduceMax", [f"{w}/abs", f"{w}/axis"], [f"{w}/size"], keepdims=0),
            make_node("Div", [f"{w}/size", f"{w}/levels"], [f"{w}/scale"]),
            make_node("Div", [f"{w}/t", f"{w}/scale"], [f"{w}/even"]),
            make_node("Round", [f"{w}/even"], [f"{w}/round"]),
            make_node("Cast", [f"{w}/round"], [f"{w}/int"], to=TensorProto.INT8),
            make_node("Sub", [f"{w}/size", f"{w}/size"], [f"{w}/none"]),
            make_node("Cast", [f"{w}/none"], [f"{w}/zero"], to=TensorProto.INT8),
        ]
    optional = [*node.input[3:], *[""] * (8 - len(node.input))]
    scales = [f"{w}/{part}" for w in matrices for part in ("scale", "zero")]
    inputs = [given, *(f"{w}/int" for w in matrices), *optional, *scales]
    lstm = make_node(
        "DynamicQuantizeLSTM", inputs, node.output, domain=_RUNTIME_OPS, direction="forward"
    )
    lstm.attribute.extend(node.attribute)
    return [*nodes, lstm]


def _scaled(out: str) -> list[NodeProto]:
    return [
        make_node("Cast", [f"{out}/int"], [f"{out}/float"], to=TensorProto.FLOAT),
        make_node("Mul", [f"{out}/float", f"{out}/scale"], [out]),
    ]


def _levels(matrix: Tensor, levels: int = _LEVELS) -> tuple[Tensor, Tensor]:
    # A scale of few digits survives the trip back to float, so quantising twice changes nothing.
    scale = (matrix.abs().amax(1).clamp(min=1e-8) / levels).bfloat16().float()
    return (matrix / scale[:, None]).round().clamp(-levels, levels).to(torch.int8), scale


def restored(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    weights = {
        name: tensor
        for name, tensor in stored.items()
        if not name.endswith((_SCALE, _COLUMNS, _EXACT))
    }
    for name, tensor in weights.items():
        if (scale := stored.get(name + _SCALE)) is not None:
            weights[name] = (tensor * scale).T if scale.dim() == 1 else tensor * scale
        if (columns := stored.get(name + _COLUMNS)) is not None:
            weights[name][:, columns] = stored[name + _EXACT].T
    return weights
