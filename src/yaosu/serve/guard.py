"""Who may call, and how much they may send. Every request passes here first."""

import asyncio
import socket
from dataclasses import dataclass
from hmac import compare_digest
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from yaosu.errors import UsageError
from yaosu.serve import limits
from yaosu.serve.replies import refusal

# These hold no one's data, and a browser cannot send a token with them.
_OPEN_PATHS = ("/", "/health", "/docs", "/openapi.json")
_OPEN_FOLDERS = ("/static/", "/docs/static/")
_POLICY = b"default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
# Swagger UI starts from a script inside its page.
_DOCS_POLICY = b"default-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'"


@dataclass(frozen=True)
class Access:
    """`host` is the address listened on, and `names` are other names that callers may use."""

    host: str = "127.0.0.1"
    token: str | None = None
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.token is None and not all(map(_is_loopback, (self.host, *self.names))):
            raise UsageError(
                "other machines could reach this service, so it needs a token. Set YAOSU_TOKEN, "
                "or give --token, to a long random secret; or leave out --host and --allow-host."
            )
        if self.token is not None and not all("!" <= char <= "~" for char in self.token or " "):
            raise UsageError("a token travels in a header: use ASCII letters, digits and signs")

    def check(self, path: str, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        if not self._answers_to(host):
            raise HTTPException(
                403, f"this service does not answer to {host!r}; --allow-host adds a name"
            )
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, f"pages from {origin!r} may not call this service")
        if self.token is None or path in _OPEN_PATHS or path.startswith(_OPEN_FOLDERS):
            return
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not compare_digest(token.encode(), self.token.encode()):
            raise HTTPException(
                401,
                "the token is missing or wrong; send the header Authorization: Bearer TOKEN",
                {"WWW-Authenticate": "Bearer"},
            )

    def _answers_to(self, host: str) -> bool:
        """A stranger's name can be made to point at this machine; a bare address cannot."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if _is_loopback(name) or name in map(str.lower, (self.host, *self.names)):
            return True
        return not _is_loopback(self.host) and (
            _address(name) is not None or name == socket.gethostname().lower()
        )


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return name.lower() == "localhost" if address is None else address.is_loopback


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _DOCS_POLICY if scope["path"] == "/docs" else _POLICY
                message["headers"] = [
                    *message.get("headers", ()),
                    (b"content-security-policy", policy),
                    (b"x-content-type-options", b"nosniff"),
                    (b"cache-control", b"no-store"),
                ]
            await send(message)

        try:
            self.access.check(scope["path"], headers)
            limits.check_body(headers, limits.stated_size(headers) or 0)
        except HTTPException as error:
            return await refusal(error)(scope, receive, send_marked)
        return await self.app(scope, _metered(receive, headers), send_marked)


def _metered(receive: Receive, headers: Headers) -> Receive:
    """A body need not state its size, and one that stalls would keep its place in a lane."""
    size, coming = 0, True

    async def metered() -> Message:
        nonlocal size, coming
        try:
            async with asyncio.timeout(limits.SILENT_SECONDS if coming else None):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, "the body stopped arriving; send it again") from None
        size, coming = size + len(message.get("body", b"")), message.get("more_body", False)
        limits.check_body(headers, size)
        return message

    return metered
