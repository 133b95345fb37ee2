from allauth.account.decorators import secure_admin_login
from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.contrib import admin
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from clipwell.api.errors import unknown_address
from operations.demo.views import demo_tv
from operations.health import healthz

# Admins log in like everyone else, so the same rate limits guard their passwords.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = admin.site.site_title = "Clipwell"

swagger = SpectacularSwaggerSplitView.as_view(url_name="schema")

urlpatterns = [
    path("", include("pages.urls")),
    path("media/", include("videos.delivery")),
    path("accounts/", include("accounts.views")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
    path("tv/demo", demo_tv, name="demo-tv"),
    path("healthz", healthz),
    path("api/v1/", include("accounts.api")),
    path("api/v1/", include("accounts.terminals.api")),
    path("api/v1/", include("videos.api")),
    path("api/v1/", include("videos.tus")),
    path("api/v1/", include("engagement.api.reactions")),
    path("api/v1/", include("engagement.api.plays")),
    path("api/v1/", include("engagement.api.creators")),
    path("api/v1/", include("engagement.api.terminals")),
    path("api/v1/", include("moderation.api")),
    path("api/v1/", include("recommender.api")),
    path("api/v1/schema", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/docs", csp_update({"style-src": [SELF, UNSAFE_INLINE]})(swagger), name="api-docs"),
    re_path("^api/", unknown_address),
]
