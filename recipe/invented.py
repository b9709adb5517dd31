"""Examples made from the templates in `templates/`.

A template starts with a line such as `@ 5 A=股权质押 ?质押`: its draws an epoch, its events, and
the types on which it is silent. It denies every other type. In the text that follows,

    〈a|b〉               is one of the choices;
    $name                is a phrase defined by a line `$name = …`;
    {holder1}            is a filler, the same wherever that name recurs;
    {holder1^}           also defines a short name, which {holder1~} then uses;
    {n1:A.质押金额}       is a filler that is a label, for several events with `+`;
    {=中标:A.trigger}     is a fixed word that is a label.

With `each` in the first line, every further line is a template of its own. With `%股东减持` there,
`%table` in the text is a table of such events, and `%total` the sum of its counts.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from recipe.cues import ROLES
from recipe.fillers import Fillers
from recipe.flat_tables import flat_table
from yaosu.document import Document
from yaosu.labels.example import TRIGGER, Example, Label, Record
from yaosu.schema import builtin_schema

_CHOICE = re.compile("〈([^〈〉]*)〉")
_PHRASE = re.compile(r"\$([a-z_]+)")
_SLOT = re.compile(
    r"\{(?:=(?P<word>[^:}]+)|(?P<name>(?P<kind>[a-z]+)\d?)(?P<form>[~^]?))(?::(?P<marks>[^}]+))?\}"
)


def invented(fillers: Fillers, rng: random.Random, epochs: int) -> Iterator[Example]:
    """Enough that no example is drawn twice."""
    source = "\n".join(
        p.read_text("utf-8") for p in sorted(Path(__file__).with_name("templates").iterdir())
    )
    phrases = dict(re.findall(r"^\$(\w+) = (.*)$", source, re.MULTILINE))
    source = re.sub(r"^(?:#|\$\w+ = ).*\n", "", source, flags=re.MULTILINE)
    for block in re.split("^@ ", source, flags=re.MULTILINE)[1:]:
        head, body = block.strip().split("\n", 1)
        draws, *settings = head.split()
        for template in body.split("\n") if "each" in settings else [body]:
            for _ in range(int(draws) * epochs):
                drawn = _with_table(_expanded(template, phrases, rng), settings, rng)
                yield _filled(*drawn, fillers, rng, 1 / epochs)


def _expanded(template: str, phrases: dict[str, str], rng: random.Random) -> str:
    while _PHRASE.search(template):
        template = _PHRASE.sub(lambda found: phrases[found[1]], template)
    while _CHOICE.search(template):
        template = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), template)
    return template.replace("\\n", "\n")


def _with_table(template: str, settings: list[str], rng: random.Random) -> tuple[str, list[str]]:
    for kind in [setting[1:] for setting in settings if setting.startswith("%")]:
        table = flat_table(kind, rng)
        template = template.replace("%table", table.markup).replace("%total", table.total)
        settings = settings + [f"{event}={name}" for event, name in table.events.items()]
    return template, settings


def _filled(
    template: str, settings: list[str], fillers: Fillers, rng: random.Random, weight: float
) -> Example:
    kinds = dict(setting.split("=") for setting in settings if "=" in setting)
    labels: dict[str, list[Label]] = {event: [] for event in kinds}
    values: dict[str, str] = {}
    shorts: dict[str, str] = {}
    text, done, today = "", 0, fillers.today()
    for slot in _SLOT.finditer(template):
        text += template[done : slot.start()]
        done, name, after = slot.end(), slot["name"], ""
        if name and name not in values:
            dated = slot["kind"] == "date"
            values[name] = fillers.day(name, today) if dated else fillers.make(slot["kind"])
        word = slot["word"] or values[name]
        if slot["form"] and len(word) < 4:
            after = rng.choice(["先生", "先生", "女士", ""])
        elif slot["form"] == "^" and rng.random() < 0.7:
            shorts[name] = word.split()[0] if word.isascii() else word[rng.choice([0, 2]) :][:4]
            issuer = "“公司”或" * (slot["kind"] == "company")
            lead = rng.choice(["以下简称", "以下简称：", "下称", "简称"])
            after = f"（{lead}{issuer}“{shorts[name]}”）"
        elif slot["form"] == "~":
            word = shorts.get(name, word)
        for mark in slot["marks"].split("+") if slot["marks"] else ():
            event, role = mark.split(".")
            if event in labels:
                labels[event].append(Label(role, word, (len(text), len(text) + len(word))))
        text += word + after
    silent = [setting[1:] for setting in settings if setting.startswith("?")]
    records = tuple(
        Record(kinds[event], tuple(own))
        for event, own in labels.items()
        if _is_event(kinds[event], own)
    )
    labelled = {name: roles for name, roles in ROLES.items() if name not in silent}
    return Example(
        Document(text + template[done:], source="templates"), records, labelled, weight=weight
    )


def _is_event(kind: str, labels: list[Label]) -> bool:
    """A choice may have left an event's anchor out, and with it the event."""
    known = builtin_schema()[kind]
    return any(known.family == "one" or x.role in (known.anchor, TRIGGER) for x in labels)
