"""A BERT encoder whose layers may be thinner than its width."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from yaosu.model.vocab import SEP


@dataclass(frozen=True)
class Shape:
    """A `paired` encoder marks what follows a query as BERT's second segment."""

    layers: int
    heads: int
    feed_forward: int
    width: int
    head_width: int
    positions: int
    paired: bool = False


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.head_width = shape.heads, shape.head_width
        self.qkv = nn.Linear(shape.width, 3 * shape.heads * shape.head_width)
        self.mix = nn.Linear(shape.heads * shape.head_width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.up = nn.Linear(shape.width, shape.feed_forward)
        self.down = nn.Linear(shape.feed_forward, shape.width)
        self.down_norm = nn.LayerNorm(shape.width, eps=1e-12)

    def attend(self, states: Tensor, sizes: list[int] | None) -> Tensor:
        qkv = self.qkv(states)
        if sizes is None:
            return self._attend(qkv)
        # Attention over many different lengths is faster in fp32, which compiles no kernels.
        with torch.autocast(states.device.type, enabled=False):
            return torch.cat([self._attend(one) for one in qkv.float().split(sizes, dim=1)], dim=1)

    def _attend(self, qkv: Tensor) -> Tensor:
        batch = qkv.shape[0]
        qkv = qkv.reshape(batch, -1, 3 * self.heads, self.head_width)
        query, key, value = qkv.transpose(1, 2).split(self.heads, dim=1)
        mixed: Tensor = (query * self.head_width**-0.5 @ key.transpose(2, 3)).softmax(-1) @ value
        return mixed.transpose(1, 2).reshape(batch, -1, self.heads * self.head_width)

    def expand(self, states: Tensor) -> Tensor:
        return functional.gelu(self.up(states))

    def forward(self, states: Tensor, sizes: list[int] | None) -> Tensor:
        states = self.mix_norm(states + self.mix(self.attend(states, sizes)))
        output: Tensor = self.down_norm(states + self.down(self.expand(states)))
        return output


class Encoder(nn.Module):
    def __init__(self, shape: Shape, tokens: int) -> None:
        super().__init__()
        self.shape = shape
        self.tokens = nn.Embedding(tokens, shape.width)
        self.positions = nn.Embedding(shape.positions, shape.width)
        self.second = nn.Parameter(torch.zeros(shape.width)) if shape.paired else None
        self.norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))

    def embed(self, ids: Tensor, sizes: list[int] | None = None) -> Tensor:
        places = torch.cat([torch.arange(n, device=ids.device) for n in sizes or [ids.shape[1]]])
        vectors = self.tokens(ids) + self.positions(places)
        if self.second is not None:
            marks = (ids == SEP).long()
            pieces = marks.split(sizes, dim=1) if sizes else [marks]
            passed = torch.cat([piece.cumsum(1) - piece for piece in pieces], dim=1)
            vectors = vectors + (passed > 0).unsqueeze(2).float() * self.second
        states: Tensor = self.norm(vectors)
        return states

    def forward(self, ids: Tensor, sizes: list[int] | None = None) -> Tensor:
        """With `sizes`, `ids` is one row of passages laid end to end, which needs no padding."""
        states = self.embed(ids, sizes)
        for layer in self.layers:
            states = layer(states, sizes)
        return states
