"""The web application: HTTP and sockets."""

import os

import django
from channels.routing import ProtocolTypeRouter

from portal.handler import Handler
from portal.middleware import limit_request_size

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
django.setup(set_prefix=False)
http = limit_request_size(Handler())

from portal.live.routing import sockets  # noqa: E402  (needs the apps loaded)

application = ProtocolTypeRouter({"http": http, "websocket": sockets})
