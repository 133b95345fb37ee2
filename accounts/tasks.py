from django.core.management import call_command

from clipwell.celery import app


@app.task
def clear_sessions() -> None:
    call_command("clearsessions")
