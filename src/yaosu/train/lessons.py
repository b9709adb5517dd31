"""An example turned into the questions that it answers."""

import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from numpy import float16
from numpy.typing import NDArray

from yaosu.document import Span
from yaosu.labels.example import Example
from yaosu.model.questions import ANCHOR, FULL_NAME, Scope, plain_scopes
from yaosu.model.vocab import Ids, Vocab
from yaosu.prepare.passages import Offsets, length, opening_of
from yaosu.prepare.prepared import Prepared, prepare
from yaosu.prepare.short_names import lead_up
from yaosu.schema import EventType, Schema
from yaosu.train.align import Placed, Reach, Target, place

_BODY_BUDGET = 560
_MOST_ANCHORS = 6
_FULL_NAME_SHARE = 0.2


@dataclass(frozen=True)
class Answer:
    """A question for the reader. Slots that `targets` lacks stay out of the loss, unless `soft`
    has a teacher's start and end logits for them."""

    type: str
    view: Offsets
    anchor: Span | None
    targets: dict[str, list[Target]]
    unknown: Sequence[Span] = ()
    events: Sequence[frozenset[Span]] = ()
    soft: Mapping[str, NDArray[float16]] = field(default_factory=dict)

    @property
    def question(self) -> object:
        return self.type, self.view[0], self.anchor


@dataclass(frozen=True)
class Notes:
    """A teacher's reading of a scope: its narrow states, and the logits of types for each run."""

    states: NDArray[float16]
    types: list[dict[str, float]]
    answers: list[Answer]


@dataclass(frozen=True)
class Exercise:
    """One scope of a lesson as drawn for one step. `types` has the truth for each judged run."""

    vocab: Vocab
    ids: Ids
    scope: Scope
    types: dict[int, dict[str, bool]]
    answers: list[Answer]
    notes: Notes | None = None

    def with_notes(self, notes: Notes) -> "Exercise":
        """A question that both the labels and the teacher answer is put once."""
        told = {answer.question: answer for answer in notes.answers}
        answers = [replace(a, soft=told.pop(a.question, a).soft) for a in self.answers]
        return replace(self, answers=[*answers, *told.values()], notes=notes)


@dataclass
class Lesson:
    example: Example
    prepared: Prepared
    vocab: Vocab
    ids: Ids
    sentences: list[Span]
    placed: list[Placed]
    # By type, the sentences that hold a label (True) or only repeat one (False).
    holding: dict[str, dict[int, bool]] = field(default_factory=dict)
    notes: Sequence[Notes] = ()

    @classmethod
    def of(cls, example: Example, schema: Schema, vocab: Vocab, reach: Reach) -> "Lesson":
        prepared = prepare(example.document.text)
        placed = place(example, prepared, schema, reach)
        sentences = prepared.sentences(example.document.tables)
        lesson = cls(example, prepared, vocab, vocab.encode(prepared.copy.text), sentences, placed)
        for one in placed:
            held = lesson.holding.setdefault(one.kind.name, {})
            for target in _targets(one):
                indexes = lesson._indexes(target.spans)
                held |= {i: held.get(i, False) for i in indexes + lesson._indexes(target.echoes)}
                held |= dict.fromkeys(indexes[:1], True)
            if example.capped and one.anchor:
                for index in lesson._indexes(one.anchor.spans):
                    held |= {i: held.get(i, False) for i in (index - 1, index + 1)}
        return lesson

    def _indexes(self, spans: Sequence[Span]) -> list[int]:
        found = [(bisect_right(self.sentences, (s, len(self.ids))) - 1, s) for s, _ in spans]
        return [index for index, start in found if index >= 0 and start < self.sentences[index][1]]

    def draw(self, schema: Schema, kept: Sequence[bool], rng: random.Random) -> Iterator[Exercise]:
        """`kept` marks the sentences that the passage filter would now let through."""
        if self.prepared.filing:
            scope = self._sample(kept, rng)
            yield self._exercise(scope, {0: self.placed}, schema, rng)
        else:
            scopes = plain_scopes(self.sentences, self.prepared.copy.line_starts)
            for index, scope in enumerate(scopes):
                exercise = self._exercise(scope, self._by_run(scope), schema, rng)
                yield exercise.with_notes(self.notes[index]) if self.notes else exercise
        yield from self._full_names(rng)

    def _sample(self, kept: Sequence[bool], rng: random.Random) -> Scope:
        """The opening, the sentences with labels, and others that extraction would meet."""
        opening = opening_of(self.sentences)
        rest = range(len(opening), len(self.sentences))
        chosen = {i for held in self.holding.values() for i in rest if held.get(i)}
        budget = _BODY_BUDGET - length(self.sentences[i] for i in chosen) // 2
        for index in rng.sample(rest, len(rest)) if any(self.holding.values()) else ():
            size = length([self.sentences[index]])
            if (
                index not in chosen
                and size < budget
                and rng.random() < (0.9 if kept[index] else 0.1)
            ):
                chosen.add(index)
                budget -= size
        return Scope.of_filing(opening, [self.sentences[index] for index in sorted(chosen)])

    def _by_run(self, scope: Scope) -> dict[int, list[Placed]]:
        runs: dict[int, list[Placed]] = {run: [] for run in range(len(scope.runs))}
        for one in self.placed:
            starts = [target.spans[0][0] for target in _targets(one)] or [scope.offsets[0]]
            if starts[0] in scope.offsets:
                runs[scope.run_at(starts[0])].append(one)
        return runs

    def _exercise(
        self, scope: Scope, runs: dict[int, list[Placed]], schema: Schema, rng: random.Random
    ) -> Exercise:
        labelled = self.example.labelled
        types = {}
        answers: list[Answer] = []
        for run, placed in runs.items():
            present = list(dict.fromkeys(one.kind.name for one in placed))
            types[run] = {name: name in present for name in labelled}
            beside = [name for p in present for name in schema[p].asked_with if name in labelled]
            absent = [name for name in labelled if schema[name].family != "one"]
            others = rng.sample(absent, 1) if absent and rng.random() < 0.3 else []
            for name in dict.fromkeys(present + beside + others):
                kind = schema[name]
                whole = scope.in_filing or kind.family != "sentence"
                own = [one for one in (self.placed if whole else placed) if one.kind is kind]
                answers += self._answers(kind, own, scope, run, rng)
        return Exercise(self.vocab, self.ids, scope, types, answers)

    def _answers(
        self, kind: EventType, placed: list[Placed], scope: Scope, run: int, rng: random.Random
    ) -> Iterator[Answer]:
        if kind.family == "one":
            if any(one.roles for one in placed):
                yield Answer(kind.name, scope.view(kind, run), None, _slots(kind, placed))
            return
        anchors = [one.anchor for one in placed if one.anchor]
        if len(anchors) == len(placed):
            near = self.holding.get(kind.name, {}) if self.example.capped else {}
            unknown = [self.sentences[i] for i in near if 0 <= i < len(self.sentences)]
            yield Answer(kind.name, scope.view(kind, run), None, {ANCHOR: anchors}, unknown)
        groups: dict[Target, list[Placed]] = defaultdict(list)
        for one in placed:
            if one.anchor and one.anchor.spans[0][0] in scope.offsets:
                groups[one.anchor].append(one)
        for target in rng.sample(list(groups), min(len(groups), _MOST_ANCHORS)):
            anchor, group = target.spans[0], groups[target]
            # Extraction asks about a fact's other tellings too, and they must agree.
            echoes = [echo for echo in target.echoes if echo[0] in scope.offsets]
            if echoes and kind.family == "sentence" and rng.random() < 0.5:
                anchor = rng.choice(echoes)
            events = [frozenset(t.spans[0] for _, t in one.roles) for one in group]
            view = scope.view(kind, scope.run_at(anchor[0]), anchor)
            yield Answer(kind.name, view, anchor, _slots(kind, group), events=events)

    def _full_names(self, rng: random.Random) -> Iterator[Exercise]:
        """A labelled name that a short name's definition follows shows where such names begin."""
        ends = set(self.prepared.short_names.values())
        starts = {
            end: start
            for one in self.placed
            for role, target in one.roles
            for start, end in target.spans + target.echoes
            if end in ends and one.kind.role(role).kind == "name"
        }
        for end, start in starts.items():
            if rng.random() < _FULL_NAME_SHARE:
                scope = Scope.of([[lead_up(self.prepared.copy.text, end)]], in_filing=False)
                targets = {ANCHOR: [Target(((start, end),))]}
                answer = Answer(FULL_NAME, scope.view(None, 0), (end, end + 1), targets)
                yield Exercise(self.vocab, self.ids, scope, {}, [answer])


def _targets(one: Placed) -> list[Target]:
    return ([one.anchor] if one.anchor else []) + [target for _, target in one.roles]


def _slots(kind: EventType, group: list[Placed]) -> dict[str, list[Target]]:
    known = frozenset.intersection(*(one.known for one in group))
    return {
        role.slot: [target for one in group for name, target in one.roles if name == role.name]
        for role in kind.roles
        if role.name in known
    }
