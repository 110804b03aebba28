"""Who may use the server: this machine's own page, with the token. Any web page can send requests to 127.0.0.1."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    # Monaco writes inline styles, starts its workers from blobs, and has its icons in a data: font.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; worker-src 'self' blob:; font-src 'self' data:; "
        "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Refuses a foreign `Host` or `Origin`, and anything under `/api/` that lacks the token."""

    def __init__(self, app: ASGIApp, *, port: int, token: str) -> None:
        self._app = app
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")}
        self._authorization = f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_api = scope["path"].startswith("/api/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": "no-store" if is_api else "no-cache"})
            await send(message)

        app = self._refusal(Headers(scope=scope), is_api=is_api) or self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers, *, is_api: bool) -> JSONResponse | None:
        host = headers.get("host", "")
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return JSONResponse({"error": "The editor answers only its own page."}, 403)
        given = headers.get("authorization", "").encode("latin-1")
        if is_api and not secrets.compare_digest(given, self._authorization):
            return JSONResponse({"error": "Open the address that `metricrig edit` printed, with its token."}, 401)
        return None
