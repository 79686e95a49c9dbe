from django.contrib.auth import views
from django.urls import include, path, reverse_lazy

set_password = views.PasswordResetConfirmView.as_view(
    template_name="registration/set_password.html",
    post_reset_login=True,
    post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
    success_url=reverse_lazy("studies"),
)

urlpatterns = [
    path("login/", views.LoginView.as_view(), name="login"),
    path("logout/", views.LogoutView.as_view(), name="logout"),
    path("welcome/<uidb64>/<token>/", set_password, name="set-password"),
    path("", include("portal.pages.studies")),
    path("", include("portal.pages.recordings")),
    path("", include("portal.pages.jobs")),
    path("", include("portal.pages.identification.urls")),
    path("", include("portal.pages.evaluations.urls")),
    path("", include("portal.pages.people")),
]
