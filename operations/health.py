from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """The web process is serving. It asks no other service, so their faults do not restart it."""
    return JsonResponse({"status": "ok"})
