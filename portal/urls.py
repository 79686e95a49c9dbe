from django.urls import include, path

from portal.api.conventions import no_such_address

urlpatterns = [
    path("api/v1/", include("portal.api.urls")),
    path("", include("portal.pages.urls")),
    path("", include("portal.live.urls")),
    path("api/<path:address>", no_such_address),
]
