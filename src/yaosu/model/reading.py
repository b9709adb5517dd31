"""A panel reading one document: scores to answers, for each of the three questions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from yaosu.document import Span
from yaosu.model.decode import Ballot, Mention, Sought, find_spans, listed, probability
from yaosu.model.panel import Panel
from yaosu.model.questions import ANCHOR, FULL_NAME, SCOPE_LIMIT, Scope, link_scores
from yaosu.model.runtime import Floats
from yaosu.model.scores import Encodings, Pointers, scorer
from yaosu.prepare.passages import pack
from yaosu.prepare.short_names import lead_up
from yaosu.schema import EventType

# Logits, chosen on the dev files. A higher "anchor" scores better on CCKS, whose labels leave out
# rows, but loses true trades.
THRESHOLDS = {
    "type": 0.0,
    "faint type": -4.0,
    "filter": -2.5,
    "trigger": 0.0,
    "only trigger": -3.0,
    "anchor": 0.5,
    "only anchor": -1.3,
    "unseen anchor": 1.5,
    "role": -0.5,
    "name": -2.0,
}


@dataclass(frozen=True)
class Roles:
    """`links[i, j]` is the logit that mentions i and j belong to the same event."""

    mentions: list[tuple[str, Mention]]
    links: Floats


class Reading:
    """Every member answers each question, so all of them are asked about the winning anchors."""

    def __init__(self, panel: Panel, text: str, encodings: Encodings) -> None:
        self.panel, self._text = panel, text
        self._members = [scorer(part, text, encodings) for part in panel.parts]

    def _voted(self, scores: Iterable[Any]) -> Any:
        return sum(w * score for w, score in zip(self.panel.weights, scores, strict=True))

    def turn_to(self, scope: Scope) -> None:
        for member in self._members:
            member.turn_to(scope)
        self.scope = scope

    def types(self, run: int, threshold: str = "type") -> dict[str, float]:
        """Which of its types does the panel see in this run, and how surely?"""
        names = self.panel.types
        shares = self._voted(
            probability(m.types(run)[[m.part.info.types.index(name) for name in names]])
            for m in self._members
        )
        seen = np.flatnonzero(shares > probability(THRESHOLDS[threshold]))
        return {names[index]: float(shares[index]) for index in seen}

    def worth_reading(self, sentences: Sequence[Span], types: Sequence[str]) -> Iterator[Span]:
        """The sentences that may hold a role of these types."""
        for run in pack(sentences, SCOPE_LIMIT):
            logits = self._voted(member.promise(run, types) for member in self._members)
            yield from compress(run, logits > THRESHOLDS["filter"])

    def _ballots(self, answers: list[Pointers], slot: str) -> list[Ballot]:
        columns = [part.info.slots.index(slot) for part in self.panel.parts]
        return [
            Ballot(weight, answer.starts[:, column], answer.ends[:, column])
            for weight, answer, column in zip(self.panel.weights, answers, columns, strict=True)
        ]

    def anchors(
        self, kind: EventType, run: int, threshold: str = "", failing: str = ""
    ) -> list[Mention]:
        """If none passes `threshold`, those that pass `failing`; of triggers, only the best."""
        view = self.scope.view(kind, run)
        ballots = self._ballots([m.ask(kind.name, view, None) for m in self._members], ANCHOR)
        value: Sought = kind.role(kind.anchor).kind if kind.anchor else "trigger"
        passing = partial(find_spans, ballots, self._text, self.scope.offsets[view], value)
        found = passing(THRESHOLDS[threshold or ("anchor" if kind.anchor else "trigger")])
        if found or not failing:
            return found
        faint = passing(THRESHOLDS[failing])
        return faint if kind.anchor else sorted(faint, key=lambda one: one.confidence)[-1:]

    def roles(self, kind: EventType, anchor: Span | None) -> Roles:
        view = self.scope.view(kind, self.scope.run_at(anchor[0]) if anchor else 0, anchor)
        answers = [member.ask(kind.name, view, anchor) for member in self._members]
        offsets, mentions = self.scope.offsets[view], []
        for role in kind.roles:
            if role.name != kind.anchor:
                ballots = self._ballots(answers, role.slot)
                in_sentence = role.kind == "text" and kind.family == "sentence"
                sought: Sought = "phrase" if in_sentence else role.kind
                found = find_spans(ballots, self._text, offsets, sought, THRESHOLDS["role"])
                if role.kind == "name" and kind.family == "sentence":
                    found = [name for span in found for name in listed(span, ballots, self._text)]
                mentions += [(role.name, mention) for mention in found]
        places = [mention.place for _, mention in mentions]
        return Roles(mentions, self._voted(link_scores(answer.links[places]) for answer in answers))

    def full_name(self, end: int) -> Span | None:
        """The name that ends at `end`, where a short name's definition opens."""
        first, last = lead_up(self._text, end)
        self.turn_to(Scope.of([[(first, last)]], in_filing=False))
        view = self.scope.view(None, 0)
        starts = self._voted(
            member.ask(FULL_NAME, view, (end, end + 1)).starts[: end - first, 0]
            for member in self._members
        )
        return (first + int(starts.argmax()), end) if starts.max() > THRESHOLDS["name"] else None
