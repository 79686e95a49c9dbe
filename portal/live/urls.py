from django.urls import include, path
from rest_framework.routers import SimpleRouter

from portal.live.api import StreamViewSet, TrackViewSet
from portal.live.page import live_page

router = SimpleRouter()
router.register("streams", StreamViewSet, "api-stream")
router.register("tracks", TrackViewSet, "api-track")

urlpatterns = [
    path("studies/<int:pk>/live/", live_page, name="live"),
    path("api/v1/", include(router.urls)),
]
