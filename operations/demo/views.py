from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse


def demo_tv(request: HttpRequest) -> HttpResponse:
    """Opens the demo household's TV without pairing. Only the demo site has this address."""
    if not settings.DEMO:
        raise Http404
    from operations.demo import household  # brings the importer, which no other page needs

    return redirect(f"{reverse('tv')}#{household.token()}")
