"""One batch of exercises through the network, and the joint loss of its questions."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from yaosu.model.questions import distances, link_scores, query_of
from yaosu.model.vocab import PAD, UNK, Ids, framed
from yaosu.prepare.passages import Offsets
from yaosu.train.encoder import Encoder
from yaosu.train.lessons import Answer, Exercise
from yaosu.train.network import PartNetwork

_HIDDEN_TOKENS = 0.02
_DROPOUT = 0.1
_ROUND_TO = 32
_FAR = 1e4
_UNKNOWN = -1.0
_TEMPERATURE = 2.0
_STATE_WEIGHT = 0.1


class _Row:
    """A batch's passages laid end to end, with a few of their tokens hidden."""

    def __init__(self, noise: np.random.Generator) -> None:
        self._noise, self._firsts = noise, [0]
        self._passages: list[Ids] = []

    def add(self, ids: Ids, query: Sequence[int] | Ids = ()) -> Ids:
        """Gives the place of each of `ids` in the row."""
        hidden = np.where(self._noise.random(len(ids)) < _HIDDEN_TOKENS, UNK, ids)
        self._passages.append(framed([*query, *hidden]))
        self._firsts.append(self._firsts[-1] + len(self._passages[-1]))
        return np.arange(len(ids)) + self._firsts[-2] + 1 + len(query)

    def openings(self, places: Ids) -> Ids:
        """For each place, that of its passage's [CLS]."""
        return np.array(self._firsts)[np.searchsorted(self._firsts, places) - 1]

    def closed(self) -> tuple[Tensor, list[int]]:
        # bf16 compiles a kernel for each new shape, so the row's length is rounded up.
        passages = [*self._passages, np.full(_ROUND_TO - self._firsts[-1] % _ROUND_TO, PAD)]
        return torch.from_numpy(np.concatenate(passages)), list(map(len, passages))


def _joined(row: _Row, exercise: Exercise, answer: Answer) -> Ids:
    query = query_of(exercise.vocab, exercise.ids, answer.type, answer.anchor)
    shown = exercise.scope.shown(answer.view)
    return np.concatenate([row.add(exercise.ids[p.offsets], query)[at] for p, at in shown])


def batch_loss(
    encoder: Encoder, part: PartNetwork, batch: Sequence[Exercise], focal: bool, seed: int
) -> Tensor:
    """Noise comes from `seed` alone, as batches run side by side in threads."""
    device, noise = part.filter.bias.device, np.random.default_rng(seed)
    row = _Row(noise)
    where, asked = [], []
    for e in batch:
        own = [row.add(e.ids[p.offsets])[p.own] for p in e.scope.passages]
        where.append(np.concatenate(own))
        for a in e.answers:
            places = _joined(row, e, a) if part.joined else where[-1][a.view]
            asked.append((a, e.scope.offsets[a.view], places))
    if part.joined:
        where = [row.openings(places) for places in where]
    ids, sizes = row.closed()
    states, cues = (out[0] for out in part.heads(encoder(ids.to(device)[None], sizes)))
    loss = _state_loss(states, batch, where) + _type_loss(part, cues, batch, where, focal)
    kept = torch.from_numpy(noise.random(states.shape, np.float32) >= _DROPOUT).to(device)
    states = states * kept / (1 - _DROPOUT)

    asked.sort(key=lambda question: len(question[1]))
    for _, group in groupby(asked, key=lambda q: int(np.searchsorted([96, 288], len(q[1])))):
        loss = loss + _reader_loss(part, states, list(group), focal)
    return loss


def _judged(logits: Tensor, truth: Tensor, focal: bool) -> Tensor:
    """The summed loss of choices along dimension 1, leaving out those of unknown truth.

    The default sets all the wrong choices against zero in one softmax, and all the right ones in
    another, so that a few right places among hundreds are not drowned.
    """
    logits, truth = logits.float(), truth.to(logits.device)
    if focal:
        errors = functional.binary_cross_entropy_with_logits(
            logits, truth.clamp(0), reduction="none"
        )
        return (errors * (1 - torch.exp(-errors)) ** 2 * (truth >= 0)).sum()
    wrong = logits.masked_fill(truth != 0, -_FAR).logsumexp(1)
    right = (-logits).masked_fill(truth != 1, -_FAR).logsumexp(1)
    return (functional.softplus(wrong) + functional.softplus(right)).sum()


def _softened(logits: Tensor, taught: Tensor) -> Tensor:
    """The summed divergence from a teacher's logits, leaving out those that are NaN."""
    taught = taught.to(logits.device) / _TEMPERATURE
    known = ~taught.isnan()
    ours, theirs = logits[known].float() / _TEMPERATURE, taught[known]
    cross, own = (
        functional.binary_cross_entropy_with_logits(x, theirs.sigmoid(), reduction="sum")
        for x in (ours, theirs)
    )
    return _TEMPERATURE * (cross - own)


def _state_loss(states: Tensor, batch: Sequence[Exercise], where: list[Ids]) -> Tensor | float:
    """A teacher's states say something about every token, where its answers mark only a few."""
    noted = [(places, e.notes.states) for e, places in zip(batch, where, strict=True) if e.notes]
    if not noted:
        return 0.0
    places, theirs = (
        torch.from_numpy(np.concatenate(side)).to(states.device)
        for side in zip(*noted, strict=True)
    )
    gaps = states.index_select(0, places).float() - theirs.float()
    return _STATE_WEIGHT * gaps.square().mean(1).sum()


def _type_loss(
    part: PartNetwork, cues: Tensor, batch: Sequence[Exercise], where: list[Ids], focal: bool
) -> Tensor:
    runs, truth, taught = [], [], []
    for exercise, rows in zip(batch, where, strict=True):
        for run, known in exercise.types.items():
            places = rows[exercise.scope.bounds[run] : exercise.scope.bounds[run + 1]]
            runs.append(np.resize(places, max(map(len, where))))
            truth.append([float(known.get(name, _UNKNOWN)) for name in part.types])
            noted = exercise.notes.types[run] if exercise.notes else {}
            taught.append([noted.get(name, np.nan) for name in part.types])
    if not runs:
        return cues.new_zeros((), dtype=torch.float32)
    best = torch.from_numpy(np.stack(runs)).to(cues.device)
    best = best.gather(1, cues.detach()[best].argmax(1))
    logits = cues.gather(0, best)
    loss = _judged(logits[:, None], torch.tensor(truth)[:, None], focal)
    return loss + _softened(logits, torch.tensor(taught))


def _reader_loss(
    part: PartNetwork, states: Tensor, asked: list[tuple[Answer, Offsets, Ids]], focal: bool
) -> Tensor:
    def padded(rows: Iterator[Ids]) -> Tensor:
        grid = pad_sequence([torch.from_numpy(row) for row in rows], batch_first=True)
        return functional.pad(grid, (0, -grid.shape[1] % _ROUND_TO)).to(states.device)

    rows = padded(rows for _, _, rows in asked)
    starts, ends, links = part.reader(
        states.index_select(0, rows.flatten()).view(*rows.shape, -1),
        torch.tensor([part.types.index(a.type) for a, _, _ in asked], device=states.device),
        padded(distances(offsets, answer.anchor) for answer, offsets, _ in asked),
        torch.tensor([len(offsets) for _, offsets, _ in asked], device=states.device),
    )
    pairs = [(i, slot) for i, (a, _, _) in enumerate(asked) for slot in {**a.targets, **a.soft}]
    questions, slots = [i for i, _ in pairs], [part.slots.index(slot) for _, slot in pairs]
    logits = torch.stack([starts[questions, :, slots], ends[questions, :, slots]], 2).float()
    scores = logits.detach().cpu().numpy()
    truth = np.full(scores.shape, _UNKNOWN, dtype=np.float32)
    taught = np.full_like(truth, np.nan)
    for row, (index, slot) in enumerate(pairs):
        answer, offsets, _ = asked[index]
        if slot in answer.targets:
            _mark(truth[row], scores[row], answer, offsets, slot)
        if slot in answer.soft:
            taught[row, : len(offsets)] = answer.soft[slot]
    loss = _judged(logits, torch.from_numpy(truth), focal)
    loss = loss + _softened(logits, torch.from_numpy(taught))
    for vectors, (answer, offsets, _) in zip(links.unbind(), asked, strict=True):
        loss = loss + _link_loss(vectors, answer, offsets)
    return loss


def _mark(
    truth: np.ndarray, scores: np.ndarray, answer: Answer, offsets: Offsets, slot: str
) -> None:
    """Of a label's several places, the one that the model now likes best counts as the truth."""
    truth[: len(offsets)] = 0
    for span in answer.unknown:
        truth[slice(*np.searchsorted(offsets, span))] = _UNKNOWN
    chosen = []
    for target in answer.targets[slot]:
        spans, echoes = _shown(offsets, target.spans), _shown(offsets, target.echoes)
        for first, last in spans + echoes:
            truth[first, 0] = truth[last, 1] = _UNKNOWN
        if spans or echoes:
            chosen.append(max(spans or echoes, key=lambda s: scores[s[0], 0] + scores[s[1], 1]))
    for first, last in chosen:
        truth[first, 0] = truth[last, 1] = 1


def _shown(offsets: Offsets, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The first and last place of each span that the view holds whole."""
    places = [(*np.searchsorted(offsets, span).tolist(), span[1] - span[0]) for span in spans]
    return [(first, after - 1) for first, after, size in places if after - first == size]


def _link_loss(vectors: Tensor, answer: Answer, offsets: Offsets) -> Tensor | float:
    """Which mentions belong together, where some role has more than one."""
    if not answer.events or all(len(set(t)) < 2 for t in answer.targets.values()):
        return 0.0
    spans = [span for span in sorted(frozenset.union(*answer.events)) if _shown(offsets, [span])]
    if len(spans) < 2:
        return 0.0
    member = torch.tensor([[float(span in event) for event in answer.events] for span in spans])
    together = (member @ member.T).clamp(max=1).to(vectors.device)
    scores = link_scores(vectors[[first for first, _ in _shown(offsets, spans)]]).float()
    errors = functional.binary_cross_entropy_with_logits(scores, together, reduction="none")
    return errors.triu(1).sum() / len(spans)
