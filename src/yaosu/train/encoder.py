"""A BERT encoder whose layers may be thinner than its width."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional


@dataclass(frozen=True)
class Shape:
    layers: int
    heads: int
    feed_forward: int
    width: int
    head_width: int
    positions: int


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

    def attend(self, states: Tensor, mask: Tensor | None) -> Tensor:
        batch = states.shape[0]
        qkv = self.qkv(states).reshape(batch, -1, 3 * self.heads, self.head_width)
        query, key, value = qkv.transpose(1, 2).split(self.heads, dim=1)
        scores = query @ key.transpose(2, 3) * self.head_width**-0.5
        if mask is not None:
            scores = scores.masked_fill(~mask[:, None, None], -1e4)
        mixed: Tensor = scores.softmax(-1) @ value
        return mixed.transpose(1, 2).reshape(batch, -1, self.heads * self.head_width)

    def expand(self, states: Tensor) -> Tensor:
        return functional.gelu(self.up(states))

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        states = self.mix_norm(states + self.mix(self.attend(states, mask)))
        output: Tensor = self.down_norm(states + self.down(self.expand(states)))
        return output


class Encoder(nn.Module):
    def __init__(self, shape: Shape, tokens: int) -> None:
        super().__init__()
        self.shape = shape
        self.tokens = nn.Embedding(tokens, shape.width)
        self.positions = nn.Embedding(shape.positions, shape.width)
        self.norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))

    def embed(self, ids: Tensor) -> Tensor:
        places = torch.arange(ids.shape[1], device=ids.device)
        states: Tensor = self.norm(self.tokens(ids) + self.positions(places))
        return states

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        states = self.embed(ids)
        for layer in self.layers:
            states = layer(states, mask)
        return states
