"""The editor's web server. It listens on 127.0.0.1 only."""

import gc
import mimetypes
import secrets
import socket
import warnings
from collections.abc import Callable
from pathlib import Path

import rocher
import uvicorn
from starlette.applications import Starlette
from starlette.responses import FileResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from metricrig.parser.common.errors import MetricrigError
from metricrig.parser.common.replaced import keeping

from .endpoints import error_reply
from .guard import Guard
from .routes import (
    audit,
    contrasts,
    data,
    generation,
    judges,
    labels,
    metrics,
    run_test,
    scoring,
    search,
    suite,
    writing,
)
from .workspace import Workspace

HOST = "127.0.0.1"
_MODULES = (metrics, data, scoring, search, run_test, labels, suite, judges, generation, audit, contrasts, writing)
API = [route for module in _MODULES for route in vars(module).values() if isinstance(route, Route)]

_USUAL_PORTS = range(20_000, 30_000)
"""Under those that systems hand out for outgoing connections."""
_WEB = Path(__file__).parents[1] / "web"


def application(workspace: Workspace, *, port: int, token: str) -> ASGIApp:
    """The page, Monaco and the API, behind the guard."""
    # Windows takes these from its registry, where other programs leave wrong ones, and a module then won't load.
    for suffix, kind in ((".js", "text/javascript"), (".css", "text/css"), (".html", "text/html")):
        mimetypes.add_type(kind, suffix)
    routes = [
        Route("/", lambda _: FileResponse(_WEB / "editor/index.html")),
        *API,
        *(Mount(f"/{folder}", StaticFiles(directory=_WEB / folder)) for folder in ("editor", "common")),
        Mount("/vs", StaticFiles(directory=rocher.path())),
    ]
    app = Starlette(routes=routes, exception_handlers={MetricrigError: error_reply})
    app.state.workspace = workspace
    return Guard(app, port=port, token=token)


def serve(workspace: Workspace, port: int | None, on_listening: Callable[[str], None]) -> None:
    """Serves until Ctrl-C. `on_listening` is given the address, which holds a new token. Port 0 is any free one.

    With no port, a folder gets the same one at each start, if that is free. So its open tabs find the server again,
    and a new page finds what closed ones have kept in the browser.
    """
    listener = _listener(
        [_USUAL_PORTS[int(workspace.folder.id, 16) % len(_USUAL_PORTS)], 0] if port is None else [port]
    )
    with listener, keeping(warnings.warn, workspace.folder.path):  # So that no record is written outside the folder.
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        app = application(workspace, port=port, token=token)
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
        )
        gc.set_threshold(700)  # Each edit leaves cycles that hold syntax trees, and a command collects too seldom.
        _Server(config, workspace, lambda: on_listening(f"http://{HOST}:{port}/?token={token}")).run([listener])


def _listener(ports: list[int]) -> socket.socket:
    """A socket on the first of the ports that can be used."""
    for port in ports:
        try:
            return socket.create_server((HOST, port))
        except OSError as error:
            cause = getattr(error.__context__ or error, "strerror", error)  # The outer error repeats the address.
    raise MetricrigError(f"The port {port} can't be used: {cause}. Leave out --port to take a free one.")


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, workspace: Workspace, announce: Callable[[], None]) -> None:
        super().__init__(config)
        self._workspace, self._announce = workspace, announce

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """Announces the server only once it handles Ctrl-C, which until then can end it with a traceback."""
        await super().startup(sockets)
        self._announce()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Ends the workers first, or Ctrl-C would wait for a batch. A save that is under way still finishes."""
        self._workspace.scorer.close()
        await super().shutdown(sockets)
