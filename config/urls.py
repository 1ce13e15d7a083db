"""The site's routes."""

from django.urls import URLPattern, URLResolver, include, path
from django.views.generic import RedirectView

from dashboard.admin.site import site
from dashboard.api.urls import api

urlpatterns: list[URLPattern | URLResolver] = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", site.urls),
    path("api/", api.urls),
    path("channels/", include("dashboard.channels.urls")),
]
