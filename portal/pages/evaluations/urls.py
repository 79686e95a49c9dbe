from django.urls import path

from portal.pages.evaluations import views

urlpatterns = [
    path("studies/<int:pk>/evaluations/", views.runs, name="evaluations"),
    path("evaluations/<int:pk>/", views.run, name="evaluation"),
]
