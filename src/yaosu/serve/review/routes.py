"""The calls behind the review page. They are the page's own, and may change with it."""

from collections.abc import Callable
from io import BytesIO
from typing import Annotated, Any, BinaryIO

from fastapi import APIRouter, Path, Query, Request, Response

from yaosu.document import Document
from yaosu.events import Result
from yaosu.extractor import Extractor
from yaosu.serve.bodies import Text
from yaosu.serve.intake import Intake, Job
from yaosu.serve.lanes import Lanes
from yaosu.serve.replies import reply
from yaosu.serve.review import kinds
from yaosu.serve.review.edits import Correction, Definition
from yaosu.serve.review.export import write_labels, write_table
from yaosu.serve.review.listing import Filters, overview
from yaosu.serve.review.store import Store
from yaosu.serve.review.view import types_view, work_view

_Number = Annotated[int, Path(ge=1, lt=2**53)]
_Filters = Annotated[Filters, Query()]
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def review_routes(extractor: Extractor, lanes: Lanes, store: Store) -> APIRouter:
    router, intake = APIRouter(prefix="/review"), Intake(extractor, lanes)

    @router.post("/documents")
    async def add(request: Request) -> Response:
        return await intake.answer(request, Text, lambda job: reply(_stored(job, store)))

    @router.get("/documents")
    def documents(filters: _Filters) -> Response:
        with store.database.transaction() as db:
            return reply(overview(db, filters))

    @router.get("/documents/{number}")
    def document(number: _Number) -> Response:
        return reply(work_view(store.get(number), store.schema()))

    @router.put("/documents/{number}")
    def correct(number: _Number, correction: Correction) -> Response:
        work, schema = store.get(number), store.schema()
        return reply(work_view(store.save(correction.applied(work, schema)), schema))

    @router.delete("/documents/{number}")
    def remove(number: _Number) -> None:
        store.remove(number)

    @router.get("/types")
    def types() -> Response:
        return reply(types_view(store.schema(), store.model))

    @router.put("/types")
    def define(definition: Definition) -> None:
        with store.database.transaction(writes=True) as db:
            kinds.define(db, store.model, definition.event_type())

    @router.delete("/types")
    def forget(name: str) -> None:
        with store.database.transaction(writes=True) as db:
            kinds.forget(db, store.model, name)

    @router.get("/events.xlsx")
    def table(filters: _Filters) -> Response:
        return _file(lambda out: write_table(store, filters, out), _XLSX)

    @router.get("/labels.jsonl")
    def labels() -> Response:
        return _file(lambda out: write_labels(store, out), "application/x-ndjson")

    return router


def _stored(job: Job, store: Store) -> dict[str, list[Any]]:
    """Each document is saved as it is done, so a long file can be reviewed while it is read."""
    outcome: dict[str, list[Any]] = {"added": [], "known": [], "failures": []}
    for document, result in zip(job.documents, job.results, strict=True):
        if isinstance(document, Document) and isinstance(result, Result):
            number, new = store.add(result, document.pages)
            outcome["added" if new else "known"].append(number)
        else:
            outcome["failures"].append(result.to_dict())
    return outcome


def _file(write: Callable[[BinaryIO], None], media_type: str) -> Response:
    """Made whole before it is sent, so that a failure is an error and never a short file."""
    write(out := BytesIO())
    return Response(out.getbuffer(), media_type=media_type)
