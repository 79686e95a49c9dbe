from rest_framework.routers import SimpleRouter

from portal.api.evaluations import own_methods, runs

router = SimpleRouter()
router.register("evaluations", runs.EvaluationViewSet, "api-evaluation")
router.register("experiments", runs.ExperimentViewSet, "api-experiment")
router.register("own-methods", own_methods.OwnMethodViewSet, "api-own-method")

urlpatterns = router.urls
