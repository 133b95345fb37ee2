from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import Terminal

MOST_LISTED = 200


def tv(request: HttpRequest) -> HttpResponse:
    """The page knows nobody: its script holds the terminal's token and asks the API."""
    return render(request, "pages/tv.html", {"demo": settings.DEMO})


@login_required
def terminals(request: HttpRequest) -> HttpResponse:
    own = Terminal.objects.filter(owner=request.user.pk).order_by("created_at")
    context = {"terminals": own[:MOST_LISTED], "name_length": Terminal.NAME_LENGTH}
    return render(request, "pages/terminals.html", context)
