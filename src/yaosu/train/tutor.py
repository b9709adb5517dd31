"""What larger models make of a text, kept as scores for a smaller one to learn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from yaosu.document import Span
from yaosu.model.decode import Ballot, find_spans
from yaosu.model.questions import ANCHOR, Scope, plain_scopes
from yaosu.model.runtime import Floats, Part
from yaosu.model.scores import Scorer
from yaosu.schema import EventType, Schema
from yaosu.train.lessons import Answer, Lesson, Notes

# Logits. A teacher's doubts are worth learning too, so it is asked about more than it would report.
_WORTH_ANCHORS, _WORTH_ROLES = -3.0, -1.5
_MOST_ANCHORS = 4


@dataclass(frozen=True)
class Tutor:
    """`teachers` vote equally on the sentence types, and the first also gives its states.

    They must have the student's rows for types and slots, as a copy of its reader does.
    """

    teachers: Sequence[Part]
    schema: Schema

    def annotated(self, lesson: Lesson) -> Lesson:
        if not lesson.example.tutored or lesson.prepared.filing:
            return lesson
        copy = lesson.prepared.copy
        scorers = [Scorer(teacher, copy.text, {}) for teacher in self.teachers]
        scopes = plain_scopes(lesson.sentences, copy.line_starts)
        return replace(lesson, notes=[self._notes(scorers, scope, copy.text) for scope in scopes])

    def _notes(self, scorers: list[Scorer], scope: Scope, text: str) -> Notes:
        for scorer in scorers:
            scorer.turn_to(scope)
        names = self.teachers[0].info.types
        kinds = [kind for kind in self.schema if kind.family == "sentence"]
        types, answers = [], list[Answer]()
        for run in range(len(scope.runs)):
            logits = np.mean([scorer.types(run) for scorer in scorers], axis=0)
            types.append({kind.name: float(logits[names.index(kind.name)]) for kind in kinds})
            for kind in kinds:
                answers += _answers(scorers, scope, text, kind, run, types[run][kind.name])
        return Notes(scorers[0].states.astype(np.float16), types, answers)


def _answers(
    scorers: list[Scorer], scope: Scope, text: str, kind: EventType, run: int, seen: float
) -> Iterator[Answer]:
    view, rows = scope.view(kind, run), scorers[0].part.info.slots

    def ask(anchor: Span | None, slots: list[str]) -> Answer:
        votes = [scorer.ask(kind.name, view, anchor) for scorer in scorers]
        logits: Floats = np.mean([np.stack([v.starts, v.ends], 2) for v in votes], axis=0)
        soft = {slot: logits[:, rows.index(slot)].astype(np.float16) for slot in slots}
        return Answer(kind.name, view, anchor, {}, soft=soft)

    if seen > _WORTH_ANCHORS:
        yield (answer := ask(None, [ANCHOR]))
    if seen > _WORTH_ROLES:
        ballot = Ballot(1.0, *answer.soft[ANCHOR].T.astype(np.float32))
        anchors = find_spans([ballot], text, scope.offsets[view], "trigger", _WORTH_ROLES)
        for anchor in sorted(anchors, key=lambda found: -found.confidence)[:_MOST_ANCHORS]:
            yield ask((anchor.start, anchor.end), [role.slot for role in kind.roles])
