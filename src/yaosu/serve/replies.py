"""JSON replies, written as the command line writes them, and the one shape of every error."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from yaosu.errors import InputError, UsageError, YaosuError
from yaosu.write.lines import to_json
from yaosu.write.target import encoded

_SHOWN = 5


def reply(content: Any, status: int = 200) -> Response:
    return Response(encoded(to_json(content)), status, media_type="application/json")


def refusal(error: Exception) -> Response:
    match error:
        case HTTPException():
            response = reply({"error": error.detail}, error.status_code)
            response.headers.update(error.headers or {})
            return response
        case ValidationError() | RequestValidationError():
            faults = (
                f"{'.'.join(map(str, fault['loc'])) or 'the body'}: {fault['msg']}"
                for fault in error.errors()[:_SHOWN]
            )
            return reply({"error": "; ".join(faults)}, 422)
        case ClientDisconnect():
            return reply({"error": "the request was cut off"}, 400)
    return reply({"error": str(error)}, 422 if isinstance(error, InputError | UsageError) else 500)


def report_errors(app: FastAPI) -> None:
    async def handle(_: Request, error: Exception) -> Response:
        return refusal(error)

    known = (HTTPException, ValidationError, RequestValidationError, ClientDisconnect, YaosuError)
    for kind in known:
        app.add_exception_handler(kind, handle)
