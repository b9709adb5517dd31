"""The calls that other programs use. They store nothing."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.security import HTTPBearer

from yaosu.document import Failure
from yaosu.errors import InputError
from yaosu.events import Result
from yaosu.extractor import Extractor
from yaosu.serve.bodies import Batch, Body, Text, Upload
from yaosu.serve.intake import Intake, Job
from yaosu.serve.lanes import Lanes
from yaosu.serve.replies import reply


@dataclass(frozen=True)
class Results:
    results: list[Result | Failure]


@dataclass(frozen=True)
class Error:
    error: str


_ERRORS: dict[int | str, dict[str, Any]] = {
    413: {"model": Error, "description": "Over a limit"},
    422: {"model": Error, "description": "A wrong call, or an input that cannot be read"},
    503: {"model": Error, "description": "Busy; try again after Retry-After seconds"},
}


def api_routes(extractor: Extractor, lanes: Lanes, *, secured: bool) -> APIRouter:
    router, intake = APIRouter(), Intake(extractor, lanes)
    # The guard checks the token. This only gives the docs page its Authorize button.
    bearer = [Depends(HTTPBearer(auto_error=False))] * secured

    def documented(shape: type[Body], returns: type) -> dict[str, Any]:
        """FastAPI describes one kind of body a route, and these take two."""
        bodies: dict[str, type[Body]] = {"application/json": shape, "multipart/form-data": Upload}
        content = {media: {"schema": body.model_json_schema()} for media, body in bodies.items()}
        return {
            "openapi_extra": {"requestBody": {"required": True, "content": content}},
            "responses": {200: {"model": returns}, **_ERRORS},
            "dependencies": bearer,
        }

    @router.post("/v1/extract", **documented(Text, Result))
    async def extract(request: Request) -> Response:
        """The events of one text or file: the same object as a line of `yaosu extract`."""
        return await intake.answer(request, Text, _one)

    @router.post("/v1/batch", **documented(Batch, Results))
    async def batch(request: Request) -> Response:
        """A result for each text, file or row, in order. One that cannot be read has `error`."""
        return await intake.answer(request, Batch, _all)

    @router.get("/v1/schema", dependencies=bearer)
    async def schema() -> Response:
        """The model's event types and their roles, as `yaosu schema --json` prints them."""
        return reply(extractor.schema.to_dict())

    @router.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, however full the queues are. It needs no token."""
        return {"status": "ok"}

    return router


def _one(job: Job) -> Response:
    if len(job.documents) != 1:
        raise InputError(f"this holds {len(job.documents):,} documents; send it to /v1/batch")
    result = next(job.results)
    return reply(result.to_dict(), 422 if isinstance(result, Failure) else 200)


def _all(job: Job) -> Response:
    return reply({"results": [result.to_dict() for result in job.results]})
