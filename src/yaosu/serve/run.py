"""Opening the port and running the service on it."""

import socket
import sys
from contextlib import suppress
from pathlib import Path

import uvicorn

from yaosu.errors import UsageError
from yaosu.extractor import Extractor
from yaosu.serve.app import create_app
from yaosu.serve.guard import Access

_SHUTDOWN_SECONDS = 5
# Longer than clients keep an idle connection, so that none is closed just as it is used again.
_IDLE_SECONDS = 75


def run(access: Access, port: int, model: list[Path] | None, database: Path) -> None:
    extractor = Extractor(model)
    app = create_app(extractor, database, access)
    # A short text waits for the GIL after each model call. While another thread parses a long
    # file, each such wait lasts this long; Python's own 5 ms would add up to more than the work.
    sys.setswitchinterval(0.001)
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        ws="none",
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    with _listen(access.host, port) as listener, suppress(KeyboardInterrupt):
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(access.host, access.host)
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        print(
            f"Review page  {url}\nAPI docs     {url}/docs\nModel        {extractor.name}\n"
            f"Review work  {database.absolute()}\nCtrl+C stops it.",
            file=sys.stderr,
            flush=True,
        )
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise UsageError(
            f"cannot listen on {host}, port {port}: {error.strerror or error}. "
            "Choose another --port or --host."
        ) from error
    # asyncio sets this only on sockets of its own making. Without it a reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
