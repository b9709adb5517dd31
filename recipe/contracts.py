"""The FDDC contract notices. Those whose id divides by three are never trained on."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from recipe.cues import ROLES, denying
from recipe.equity_marks import label_at
from recipe.public import by_title, title_of
from yaosu.batch.crew import read_apart
from yaosu.document import Document
from yaosu.labels.example import TRIGGER, Example, Label, Record
from yaosu.prepare.clean import clean
from yaosu.read import split_file
from yaosu.values import read_value

# The roles of 甲方, 乙方 and the amount.
PARTS = {
    "中标": ("招标方", "中标方", "中标金额"),
    "签署合同": ("发起合同签署的组织或单位", "接受合同签署的组织或单位", "成交额"),
}
_MONEY = re.compile(r"\d[\d,]*(?:\.\d+)?(?:[万亿]?(?:[美欧港]?元)|[万亿])?")
_TRIGGERS = {"中标": "中标|中选|成交", "签署合同": "签订|签署|签约|签定"}


@dataclass(frozen=True)
class Contract:
    client: str
    supplier: str
    project: str
    amount: float | None
    members: list[str]


def notices(data: Path, held_out: bool) -> Iterator[tuple[Document, list[Contract]]]:
    rows: dict[str, list[Contract]] = defaultdict(list)
    with (data / "fddc/contracts.tsv").open(encoding="utf-8", newline="") as file:
        for name, client, supplier, project, _, amount, _, members in csv.reader(
            file, "excel-tab", quoting=csv.QUOTE_NONE
        ):
            joint = [member for member in members.split("、") if member]
            rows[name].append(
                Contract(client, supplier, project, float(amount) if amount else None, joint)
            )
    for name, contracts in rows.items():
        if (int(name) % 3 == 0) == held_out:
            for document in read_apart(split_file(data / f"fddc/contracts/{name}.html")):
                if isinstance(document, Document):
                    yield document, contracts


def contract_notices(data: Path) -> Iterator[Example]:
    """Where a notice has several contracts, the labels do not say which trigger is whose."""
    for document, (contract, *more) in notices(data, held_out=False):
        copy, title = clean(document.text), title_of(document.text)
        won = re.search("中标|中选|候选", title) or (
            not re.search("合同|协议|签", title) and "中标" in copy.text
        )
        kind = "中标" if won else "签署合同"
        trigger = re.search(_TRIGGERS[kind], copy.text[copy.text.find("。") + 1 :])
        if more or not trigger:
            continue
        client, supplier, money = PARTS[kind]
        strings = [
            (TRIGGER, trigger[0]),
            (client, contract.client),
            (supplier, contract.supplier),
            ("项目名称", contract.project),
        ]
        labels = [
            Label(role, text)
            for role, text in strings + [("联合体成员", m) for m in contract.members]
            if text
        ]
        unknown = {role for role in ROLES[kind] if role.endswith("日期")}
        if contract.amount:
            values = ((m, read_value("money", m[0]).value) for m in _MONEY.finditer(copy.text))
            spans = [
                m.span()
                for m, v in values
                if isinstance(v, int | float) and abs(v - contract.amount) < 1
            ]
            labels += [Label(money, label_at(copy, money, span).text) for span in spans[:1]]
            unknown |= set() if spans else {money}
        record = Record(kind, tuple(labels), frozenset(unknown))
        plain = Document(document.text, document.id, document.source)
        yield by_title(denying(Example(plain, (record,), {}, weight=1.0), {*PARTS, "投资"}))
