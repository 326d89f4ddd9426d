"""Let in only the workbench's own page, for its own user, with requests of a sane size."""

import re
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_UPLOAD, LARGEST_EDIT = 200_000_000, 1_000_000
UPLOADS = "/api/uploads/"

# Any port will do, as behind an SSH tunnel. A name that DNS could point elsewhere will not.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guards:
    """ASGI middleware that refuses a request by its headers, before any of its body is read.

    Every account on a machine can reach its loopback, so each path must start with `token`. It is
    not kept in a cookie, which a browser would also send to whoever listens on another port.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (refusal := _refusal(scope, self._token)):
            app = JSONResponse({"error": refusal[1]}, refusal[0])
        await app({**scope, "root_path": f"/{self._token}"}, receive, send_with_headers)


def _refusal(scope: Scope, token: str) -> tuple[int, str] | None:
    headers, given = Headers(scope=scope), scope["path"][1:].partition("/")[0]
    if not compare_digest(given.encode(), token.encode()):
        return 403, "open the whole address that the workbench printed; each start gives a new one"
    path = scope["path"].removeprefix(f"/{token}") or "/"
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return 403, "the workbench answers only at 127.0.0.1 and localhost"
    is_foreign = headers.get("origin", f"http://{host}") != f"http://{host}"
    # A link from elsewhere may open the page, but may not reach into the project.
    is_embedded = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
    if is_foreign or (is_embedded and path != "/"):
        return 403, "the workbench answers only its own page"
    if "transfer-encoding" in headers:
        return 411, "a request must state its length"
    limit = LARGEST_UPLOAD if path.startswith(UPLOADS) else LARGEST_EDIT
    if int(headers.get("content-length", 0)) > limit:
        return 413, f"that is past the limit of {limit // 10**6} MB; split it"
    return None
