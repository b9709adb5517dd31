"""The small networks that stand on the encoder and make up one part of a model."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from yaosu.model.questions import BIGRAMS, DISTANCES

WIDTH = 192
MEMORY = 128
LINK = 48
_RARE = -4.0
# BERT's own. At the papers' learning rate, a head that starts at zero stays too small to matter.
_JOINED_SPREAD = 0.02


def _pointer(width: int, slots: int, spread: float = 0.0) -> nn.Linear:
    """A slot that no example labels keeps these weights, and so points at nothing."""
    linear = nn.Linear(width, slots)
    nn.init.normal_(linear.weight, std=spread)
    nn.init.constant_(linear.bias, _RARE)
    return linear


class Heads(nn.Module):
    """Which types are in a passage? Also narrows its states for the reader."""

    def __init__(self, width: int, types: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(width, 2 * WIDTH)
        self.types = nn.Linear(WIDTH, types)
        nn.init.constant_(self.types.bias, _RARE)

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """A passage's score for a type is the highest of its tokens' scores."""
        narrow, cues = self.narrow(states).split(WIDTH, dim=-1)
        return functional.layer_norm(narrow, (WIDTH,)), self.types(functional.gelu(cues))


class Reader(nn.Module):
    """Given a type, where are its anchors? Given an anchor too, which spans fill which roles?"""

    def __init__(self, types: int, slots: int) -> None:
        super().__init__()
        self.types = nn.Embedding(types, WIDTH)
        self.distances = nn.Embedding(DISTANCES, WIDTH)
        self.anchor = nn.Linear(WIDTH, WIDTH)
        self.condition = nn.Linear(WIDTH, 2 * WIDTH)
        self.onward = nn.LSTM(WIDTH, MEMORY, batch_first=True)
        self.backward = nn.LSTM(WIDTH, MEMORY, batch_first=True)
        self.blend = nn.Linear(WIDTH + 2 * MEMORY, WIDTH)
        self.starts = _pointer(WIDTH, slots)
        self.ends = _pointer(WIDTH, slots)
        self.links = nn.Linear(WIDTH, LINK)
        nn.init.normal_(self.distances.weight, std=0.5)

    def forward(
        self, states: Tensor, kind: Tensor, distance: Tensor, lengths: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        inside = (distance == 1).unsqueeze(2).to(states.dtype)
        anchor = (states * inside).sum(1) / inside.sum(1).clamp(min=1.0)
        query = self.types(kind) + self.anchor(anchor)
        scale, shift = self.condition(query).unsqueeze(1).split(WIDTH, dim=-1)
        asked = states * (1 + scale) + shift + self.distances(distance)
        behind = _reverse(self.backward(_reverse(asked, lengths))[0], lengths)
        read = functional.gelu(self.blend(torch.cat([asked, self.onward(asked)[0], behind], -1)))
        return self.starts(read), self.ends(read), self.links(read)


def _reverse(states: Tensor, lengths: Tensor | None) -> Tensor:
    """Each row back to front, its padding left behind it. Packed sequences are far slower."""
    if lengths is None:
        return states.flip(1)
    rows, size = states.shape[:2]
    order = (lengths[:, None] - 1 - torch.arange(size, device=states.device)) % size
    order = order + size * torch.arange(rows, device=states.device)[:, None]
    return states.flatten(0, 1).index_select(0, order.flatten()).view_as(states)


class JoinedHeads(nn.Module):
    """The papers' classifier. Only its row for [CLS] is used."""

    def __init__(self, width: int, types: int) -> None:
        super().__init__()
        self.types = _pointer(width, types, _JOINED_SPREAD)

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        return states, self.types(states)


class JoinedReader(nn.Module):
    """The papers' pointers. The encoder has already read the question, so they need no more."""

    def __init__(self, width: int, slots: int) -> None:
        super().__init__()
        self.starts = _pointer(width, slots, _JOINED_SPREAD)
        self.ends = _pointer(width, slots, _JOINED_SPREAD)
        self.links = nn.Linear(width, LINK)

    def forward(self, states: Tensor, *_: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self.starts(states), self.ends(states), self.links(states)


class Filter(nn.Module):
    """Might a sentence hold a role of this type? Cheap enough to ask before encoding it."""

    def __init__(self, types: int) -> None:
        super().__init__()
        self.bigrams = nn.Embedding(BIGRAMS, types)
        # An untrained type keeps every sentence.
        self.bias = nn.Parameter(torch.zeros(types))
        nn.init.zeros_(self.bigrams.weight)

    def forward(self, bigrams: Tensor, ends: Tensor) -> Tensor:
        totals = functional.pad(self.bigrams(bigrams).cumsum(0), (0, 0, 1, 0))[ends]
        sizes = (ends[1:] - ends[:-1]).unsqueeze(1).float()
        return (totals[1:] - totals[:-1]) / sizes.sqrt() + self.bias


class PartNetwork(nn.Module):
    def __init__(
        self, width: int, types: Sequence[str], slots: Sequence[str], joined: bool = False
    ) -> None:
        super().__init__()
        self.width, self.types, self.slots, self.joined = width, list(types), list(slots), joined
        self.heads = (JoinedHeads if joined else Heads)(width, len(types))
        self.reader = JoinedReader(width, len(slots)) if joined else Reader(len(types), len(slots))
        self.filter = Filter(len(types))

    def grown(self, types: Sequence[str], slots: Sequence[str]) -> "PartNetwork":
        """A copy with rows added for the types and slots that this one lacks."""
        copy = PartNetwork(
            self.width,
            list(dict.fromkeys([*self.types, *types])),
            list(dict.fromkeys([*self.slots, *slots])),
            self.joined,
        )
        weights = copy.state_dict()
        if isinstance(self.reader, Reader):
            weights["reader.types.weight"][:] = self.reader.types.weight.detach().mean(0)
        for name, old in self.state_dict().items():
            weights[name][tuple(slice(size) for size in old.shape)] = old
        return copy
