from channels.routing import URLRouter
from channels.sessions import CookieMiddleware
from django.urls import re_path

from portal.live.receiving import SenderSocket
from portal.live.sockets import refuse
from portal.live.watching import ViewerSocket

STUDY = r"^ws/v1/studies/(?P<study_id>\d{1,18})"
routes = [
    re_path(rf"{STUDY}/stream/$", SenderSocket.serve),
    re_path(rf"{STUDY}/watch/$", ViewerSocket.serve),
]
sockets = CookieMiddleware(URLRouter([*routes, re_path("", refuse)]))
