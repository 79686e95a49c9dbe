from typing import Any

from channels.routing import URLRouter
from channels.sessions import CookieMiddleware
from django.urls import re_path

from portal.live.receiving import SenderSocket
from portal.live.sockets import refuse
from portal.live.watching import ViewerSocket

STUDY = r"^ws/v1/studies/(?P<study_id>\d{1,18})"
ROUTES: dict[str, Any] = {
    rf"{STUDY}/stream/$": SenderSocket.serve,
    rf"{STUDY}/watch/$": ViewerSocket.serve,
    "": refuse,
}
sockets = CookieMiddleware(URLRouter([re_path(*route) for route in ROUTES.items()]))
