from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("portal.api.urls")),
    path("", include("portal.pages.urls")),
    path("", include("portal.live.urls")),
]
