"""Rules that hold for every request."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from portal import limits

Application = Callable[[Any, Any, Any], Awaitable[None]]
View = Callable[[HttpRequest], HttpResponse]


def never_stored(get_response: View) -> View:
    """Keep gait data out of browser and proxy caches, where erasure cannot reach."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        add_never_cache_headers(response)
        return response

    return respond


def limit_request_size(application: Application) -> Application:
    """Refuse an oversized body at once: Django would first spool all of it to disk."""
    refusal = b'{"detail": "A request may hold at most %d GB."}' % (limits.REQUEST_BYTES >> 30)

    async def limited(scope: Any, receive: Any, send: Any) -> None:
        received = 0

        async def refuse() -> dict[str, str]:
            headers = [(b"content-type", b"application/json"), (b"connection", b"close")]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": refusal})
            return {"type": "http.disconnect"}

        async def receive_within_limit() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            return await refuse() if received > limits.REQUEST_BYTES else message

        if int(dict(scope["headers"]).get(b"content-length", 0)) > limits.REQUEST_BYTES:
            await refuse()
        else:
            await application(scope, receive_within_limit, send)

    return limited
