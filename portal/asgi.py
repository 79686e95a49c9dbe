"""The web application: HTTP and sockets."""

import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

from portal.middleware import limit_request_size

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
http = limit_request_size(get_asgi_application())

from portal.live.routing import sockets  # noqa: E402  (needs the apps loaded)

application = ProtocolTypeRouter({"http": http, "websocket": sockets})
