from django.templatetags.static import static
from django.urls import path
from django.views.generic import RedirectView

from pages import television, views

urlpatterns = [
    path("", views.home, name="home"),
    path("latest", views.latest, name="latest"),
    path("search", views.search_results, name="search"),
    path("watch/<slug:public_id>", views.watch, name="watch"),
    path("upload", views.upload, name="upload"),
    path("my-videos", views.my_videos, name="my-videos"),
    path("favorites", views.favorites, name="favorites"),
    path("hidden-creators", views.hidden, name="hidden-creators"),
    path("review", views.review, name="review"),
    path("tv", television.tv, name="tv"),
    path("pair", television.terminals, name="terminals"),
    path("favicon.ico", RedirectView.as_view(url=static("logo.svg"))),
]
