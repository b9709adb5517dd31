"""The service put together: the API, the review page, and the guard in front of both."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from yaosu.extractor import Extractor
from yaosu.serve.api import api_routes
from yaosu.serve.guard import Access, Guard
from yaosu.serve.lanes import Lanes
from yaosu.serve.replies import report_errors
from yaosu.serve.review.routes import review_routes
from yaosu.serve.review.store import Store

_STATIC = Path(__file__).with_name("static")
_REPORT_STYLE = Path(__file__).parent.parent / "write" / "report.css"
_TELEMETRY = ("tracing", "metrics", "logs", "auto_configure")


def create_app(
    extractor: Extractor, database: Path, access: Access, lanes: Lanes | None = None
) -> FastAPI:
    store = Store(database, extractor.schema)
    lanes = lanes or Lanes()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        lanes.close()

    # FastAPI's own docs page would load Swagger UI from the internet.
    app = FastAPIOffline(
        title="yaosu",
        version="1",
        summary="Event records from Chinese financial news and announcements.",
        redoc_url=None,
        static_url="/docs/static",
        lifespan=lifespan,
        telemetry=dict.fromkeys(_TELEMETRY, False),
    )
    app.include_router(api_routes(extractor, lanes, secured=access.token is not None))
    app.include_router(review_routes(extractor, lanes, store), include_in_schema=False)

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.get("/static/report.css", include_in_schema=False)
    async def report_style() -> FileResponse:
        return FileResponse(_REPORT_STYLE)

    # Some Windows registries call .js plain text, and a browser then refuses the modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))
    report_errors(app)
    app.add_middleware(Guard, access=access)
    return app
