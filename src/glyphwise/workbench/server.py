"""The web app, and the server that runs it on this machine alone."""

import gc
import mimetypes
import os
import secrets
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from glyphwise.errors import GlyphwiseError, InputError
from glyphwise.workbench.bench import Bench
from glyphwise.workbench.guards import Guards
from glyphwise.workbench.jobs import describe_fault
from glyphwise.workbench.routes import editing, showing, uploading, working

_LOOPBACK = "127.0.0.1"


def create_app(bench: Bench, token: str) -> FastAPI:
    # FastAPI's own documentation pages would load scripts from the network.
    app = FastAPI(openapi_url=None)
    app.state.bench = bench
    app.add_middleware(Guards, token=token)
    for fault in (GlyphwiseError, OSError, MemoryError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(fault, _refuse)
    for routes in (showing, editing, working, uploading):
        app.include_router(routes.router)
    # Windows takes this from its registry, where it is often wrong, and modules then do not load.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return app


def serve(folder: str | os.PathLike[str], port: int, on_ready: Callable[[str, Path], None]) -> None:
    """Serve a project until interrupted. Port 0 is any free one.

    `on_ready` gets the address, which is a secret, and a private HTML file that leads to it.
    """
    listener, token = _listen(port), secrets.token_hex(16)
    address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{token}/"
    # SQLite gives up the interpreter at each row, and a busy job would keep it for 5 ms each time.
    sys.setswitchinterval(0.0005)
    with listener, closing(Bench(folder)) as bench, suppress(KeyboardInterrupt):
        config = uvicorn.Config(create_app(bench, token), log_level="warning", proxy_headers=False)
        # A full collection stops every thread, and most of it would go on the imported modules.
        gc.freeze()
        on_ready(address, write_launcher(address, bench.scratch))
        uvicorn.Server(config).run([listener])


def write_launcher(address: str, folder: Path) -> Path:
    """Give a page for a browser to open: an address among its arguments would show in `ps`."""
    handle, path = tempfile.mkstemp(".html", dir=folder)
    with os.fdopen(handle, "w") as page:
        page.write(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
    return Path(path).resolve()


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"port {port} cannot be used ({cause}); choose with --port") from error
    # Else each answer on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _refuse(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return JSONResponse({"error": f"{first['loc'][-1]}: {first['msg']}"}, 422)
    if isinstance(error, ClientDisconnect):
        return JSONResponse({"error": "the upload was cut short"}, 400)
    return JSONResponse({"error": describe_fault(error)}, 400)
