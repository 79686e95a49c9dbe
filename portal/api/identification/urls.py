from django.urls import path
from rest_framework.routers import SimpleRouter

from portal.api.identification import clusters, models, searches

router = SimpleRouter()
router.register("models", models.ModelViewSet, "api-model")
router.register("extractions", models.ExtractionViewSet, "api-extraction")
router.register("searches", searches.SearchViewSet, "api-search")
router.register("recordings", searches.StrideViewSet, "api-stride")
router.register("clusters", clusters.ClusterViewSet, "api-cluster")
router.register("studies", clusters.OverviewViewSet, "api-clustering")
router.register("mislabelled", clusters.SuspectViewSet, "api-mislabelled")

trace = searches.TraceViewSet.as_view({"get": "retrieve", "post": "create"})
urlpatterns = [*router.urls, path("traces/", trace, name="api-trace")]
