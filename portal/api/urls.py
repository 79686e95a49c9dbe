from typing import Any

from django.conf import settings
from django.urls import include, path
from django.utils.csp import CSP
from django.views.decorators.csp import csp_override
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView
from rest_framework.routers import SimpleRouter

from portal.api import corrections, cycles, health, jobs, recordings, studies, uploads, walkers

router = SimpleRouter()
router.register("studies", studies.StudyViewSet, "api-study")
router.register("studies", uploads.UploadViewSet, "api-upload")
router.register("studies", corrections.CorrectionViewSet, "api-correction")
router.register("studies", cycles.CycleViewSet, "api-cycle")
router.register("sites", studies.SiteViewSet, "api-site")
router.register("walkers", walkers.WalkerViewSet, "api-walker")
router.register("files", uploads.FileViewSet, "api-file")
router.register("recordings", recordings.RecordingViewSet, "api-recording")
router.register("mappings", corrections.SavedMappingViewSet, "api-mapping")
router.register("jobs", jobs.JobViewSet, "api-job")

# Swagger UI styles its elements inline.
docs_policy: Any = settings.SECURE_CSP | {"style-src": [CSP.SELF, CSP.UNSAFE_INLINE]}
docs = csp_override(docs_policy)(SpectacularSwaggerView.as_view(url_name="api-schema"))

urlpatterns = [
    path("health/", health.HealthView.as_view(), name="api-health"),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", docs, name="api-docs"),
    *router.urls,
    path("", include("portal.api.silhouettes")),
    path("", include("portal.api.identification.urls")),
    path("", include("portal.api.evaluations.urls")),
    path("", include("portal.api.people.urls")),
]
