"""Model-labelled filings: records read from their tables, or from the NEEQ's fixed wording."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from recipe.cues import PLEDGE_TYPES, ROLES, denying
from recipe.equity_marks import COUNT, enriched, label_at
from recipe.news import read_lines
from recipe.public import EXTENSION, RELEASE, by_title, title_of
from yaosu.assemble.tables import read_tables
from yaosu.batch.crew import read_apart
from yaosu.document import Document
from yaosu.labels.example import Example, Label, Record
from yaosu.prepare.clean import Copy, clean
from yaosu.read import find_files, split_file
from yaosu.schema import builtin_schema

_DATE = r"\d{4}年\d{1,2}月\d{1,2}日"
_PERSON_OR_FIRM = r"[\w()]{4,30}?(?:公司|\(有限合伙\))|\w{2,3}?"
_LENDER = r"(?:[^,。;、\d和]){2,40}?"
_PLEDGE = re.compile(
    rf"公司(?:控股)?股东(?P<质押方>{_PERSON_OR_FIRM})(?:先生|女士)?质押(?P<质押金额>{COUNT})股[^。;质]*。[^。]*。?"
    rf"质押期限为(?P<质押开始日期>{_DATE})起?至(?:(?P<质押结束日期>{_DATE})|\D*?解除)[^。]*。"
    rf"[^。]*?。?[^。]*?质押?权人为(?P<接收方>{_LENDER})(?:先生|女士)?[,。]"
)
_RELEASE = re.compile(
    rf"(?:股东|通知,)(?P<质押方>{_PERSON_OR_FIRM})(?:先生|女士)?于(?P<原质押开始日期>{_DATE})质押给"
    rf"(?P<接收方>{_LENDER})的(?P<解除股数>{COUNT})股[^。;]*解除质押.{{0,90}}?解除(?:登记)?日期?为(?P<解除日期>{_DATE})"
)


def unlabelled_pdfs(data: Path, *folders: str) -> Iterator[Document]:
    named = {
        Path(line["file"]).name
        for name in ("pledge", "other")
        for line in read_lines(data / f"labels/{name}.jsonl")
    }
    for path in find_files(data / "pdf" / folder for folder in folders):
        if path.name not in named:
            yield from (read for read in read_apart(split_file(path)) if isinstance(read, Document))


def pledge_filings(data: Path) -> Iterator[Example]:
    for document in unlabelled_pdfs(data, "pledge"):
        title, copy = title_of(document.text), clean(document.text)
        records = list(_from_tables(document))
        weight = 0.5 if records else 1.0
        if not records and not re.search("[及暨再]", title):
            released = RELEASE.search(title)
            records = _from_wording(
                copy, *(("股权解除质押", _RELEASE) if released else ("股权质押", _PLEDGE))
            )
        found = {record.type for record in records}
        promised = {"股权解除质押"} if RELEASE.search(title) else set()
        promised |= {"质押展期"} if EXTENSION.search(title) else set()
        promised |= {"股权质押"} if re.search("[及暨再和与]", title) or not promised else set()
        plain = Example(Document(document.text, document.id, document.source), tuple(records), {})
        if found - {"累计质押"}:
            known = set(PLEDGE_TYPES) - (promised | {"累计质押"}) | found
            yield replace(by_title(enriched(denying(plain, known))), weight=weight)
        elif not re.search(r"\d万?股", copy.text):
            yield replace(by_title(denying(plain, set(PLEDGE_TYPES))), weight=0.5)


def other_filings(data: Path) -> Iterator[Example]:
    """Filings on other matters. They deny the types that their titles have no cue for."""
    for document in unlabelled_pdfs(data, "szse", "hkex"):
        yield by_title(
            Example(Document(document.text[:3000], document.id, document.source), (), {})
        )


def _from_tables(document: Document) -> Iterator[Record]:
    for reading in read_tables(document, builtin_schema(), PLEDGE_TYPES, None):
        for event in reading.events:
            given = [a for a in event.arguments if a.value is not None]
            if event.type != "累计质押":
                labels = tuple(Label(a.role, a.text, (a.start, a.end)) for a in given)
                yield Record(event.type, labels, frozenset({"质押方"} - {a.role for a in given}))


def _from_wording(copy: Copy, kind: str, pattern: re.Pattern[str]) -> list[Record]:
    """Only where the pattern accounts for every count before the form on the holder."""
    form = re.search("所涉股东情况|备查文件|若用于融资", copy.text)
    end = form.start() if form else len(copy.text)
    found = list(pattern.finditer(copy.text, 0, end))
    if len(found) != len(re.findall(r"质押\d[\d,.]*万?股|质押给", copy.text[:end])):
        return []
    return [
        Record(
            kind,
            tuple(
                label_at(copy, role, match.span(role)) for role in pattern.groupindex if match[role]
            ),
            ROLES[kind] - set(pattern.groupindex),
        )
        for match in found
    ]
