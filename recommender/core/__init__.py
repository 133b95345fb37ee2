"""The algorithms, on arrays alone: no Django, Redis, Celery, settings or clock."""
