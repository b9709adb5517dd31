"""Which documents pass the filters, the least certain first."""

import json
import sqlite3
from collections import Counter
from typing import Any, Literal

from pydantic import BaseModel, Field

from yaosu.prepare.clean import fold

_EVENT = """(:type = '' OR e.type = :type)
    AND (:below IS NULL OR (NOT e.accepted AND e.confidence < :below))
    AND (instr(e.names, :company) OR instr(d.names, :company))"""
# A document without such an event passes only if no filter asks anything of events.
_DOCUMENTS = f"""
    SELECT number, heading, labelled IS NOT NULL AS reviewed,
        min(CASE WHEN e.accepted THEN 1 ELSE e.confidence END) AS least,
        json_group_array(e.type) AS types, json_group_array(e.position) AS positions
    FROM documents d LEFT JOIN events e ON e.document = number AND {_EVENT}
    WHERE :state = 'all' OR (:state = 'reviewed') = (labelled IS NOT NULL)
    GROUP BY number
    HAVING count(e.type) OR (:type = '' AND :below IS NULL AND instr(d.names, :company))"""


class Filters(BaseModel):
    """An event must pass `type`, `company` and `below` at once. `most` is the list's length."""

    state: Literal["open", "reviewed", "all"] = "all"
    type: str = ""
    company: str = ""
    below: float | None = Field(default=None, ge=0, le=1)
    most: int = Field(default=100, ge=1, le=1_000_000)

    def values(self) -> dict[str, Any]:
        return self.model_dump() | {"company": fold(self.company.strip())}


def overview(db: sqlite3.Connection, filters: Filters) -> dict[str, Any]:
    rows = db.execute(
        f"SELECT number, heading, reviewed, least, types, count(*) OVER () FROM ({_DOCUMENTS})"
        " ORDER BY reviewed, least IS NULL, least, number LIMIT :most",
        filters.values(),
    ).fetchall()
    total, done = db.execute("SELECT count(*), count(labelled) FROM documents").fetchone()
    documents = [
        {
            "number": number,
            **json.loads(heading),
            "reviewed": bool(reviewed),
            "confidence": least,
            "types": list(Counter(filter(None, json.loads(types))).items()),
        }
        for number, heading, reviewed, least, types, _ in rows
    ]
    matching = rows[0][-1] if rows else 0
    return {"documents": documents, "matching": matching, "total": total, "reviewed": done}


def passing(db: sqlite3.Connection, filters: Filters) -> dict[int, set[int]]:
    """Each document in the order of adding, with the positions of its events that pass."""
    rows = db.execute(
        f"SELECT number, positions FROM ({_DOCUMENTS}) ORDER BY number", filters.values()
    )
    return {number: set(json.loads(positions)) - {None} for number, positions in rows}
