"""Django's ASGI handler, for an application whose views are all synchronous.

As it comes, it starts a thread and opens the database for each request, and passes between that
thread and the event loop for each middleware. That takes longer than most views do.
"""

from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponseBase
from django.middleware.security import SecurityMiddleware
from servestatic.middleware import ServeStaticMiddleware

IDLE_THREADS = 16  # kept, each with its connection


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._views = sync_to_async(self.get_response)
        # It is asynchronous, so among the middleware it would pass every request back to the loop.
        static: Any = SecurityMiddleware(ServeStaticMiddleware(self._views))
        self._static: Any = convert_exception_to_response(static)
        self._idle: deque[ThreadPoolExecutor] = deque(maxlen=IDLE_THREADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        thread = self._idle.pop() if self._idle else ThreadPoolExecutor(1)
        async with ThreadSensitiveContext(executor=thread):
            await self.handle(scope, receive, send)
        self._idle.append(thread)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        is_static = request.path.startswith(settings.STATIC_URL)
        return await (self._static if is_static else self._views)(request)
