from rest_framework.routers import SimpleRouter

from portal.api.people import accounts, audit, members

router = SimpleRouter()
router.register("users", accounts.UserViewSet, "api-user")
router.register("tokens", accounts.TokenViewSet, "api-token")
router.register("members", members.MemberViewSet, "api-member")
router.register("audit", audit.AuditViewSet, "api-audit")

urlpatterns = router.urls
