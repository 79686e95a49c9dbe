from django.urls import path

from portal.pages.identification import clusters, models, search

urlpatterns = [
    path("studies/<int:pk>/walkers/", clusters.walkers, name="walkers"),
    path("studies/<int:pk>/search/", search.search, name="search"),
    path("studies/<int:pk>/models/", models.models, name="models"),
    path("clusters/<int:pk>/", clusters.cluster, name="cluster"),
]
