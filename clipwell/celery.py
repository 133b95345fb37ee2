"""The Celery app and its schedule."""

import logging
import os
from typing import Any

from celery import Celery, Task
from django.conf import settings
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clipwell.settings")

logger = logging.getLogger(__name__)


def every(seconds: int, task: str) -> dict[str, Any]:
    # A job that waited for a whole period is dropped: the next one does the same work.
    return {"task": task, "schedule": seconds, "options": {"expires": max(seconds, 30)}}


app = Celery("clipwell")
app.conf.update(
    broker_url=settings.REDIS_URL.replace("unix://", "redis+socket://").replace(
        "?db=", "?virtual_host="
    ),
    broker_transport_options={
        "global_keyprefix": settings.REDIS_PREFIX + "celery:",
        "socket_connect_timeout": 0.5,
        "socket_timeout": 10,
        "max_retries": 0,
    },
    broker_connection_max_retries=None,
    task_publish_retry=False,
    task_ignore_result=True,
    task_routes={
        "videos.tasks.transcode": {"queue": "transcode"},
        "videos.tasks.add_renditions": {"queue": "renditions"},
    },
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_max_memory_per_child=500_000,  # KB: hands a training run's memory back
    beat_schedule={
        "retrain": every(settings.RETRAIN_EVERY_SECONDS, "recommender.tasks.retrain"),
        "fold likes": every(60, "recommender.tasks.fold_likes"),
        "update trends": every(60, "recommender.tasks.update_trends"),
        "store impressions": every(15, "recommender.tasks.store_impressions"),
        "sweep transcodes": every(
            settings.TRANSCODE_PATIENCE_SECONDS, "videos.tasks.sweep_transcodes"
        ),
        "expire uploads": every(3600, "videos.tasks.expire_uploads"),
        "clear sessions": every(24 * 3600, "accounts.tasks.clear_sessions"),
    },
)
app.autodiscover_tasks(["accounts", "videos", "recommender"])


def queue_if_possible(task: "Task[Any, Any]", *args: object) -> None:
    """Queue work that a scheduled sweep would also find, so that Redis being down is no error."""
    try:
        task.delay(*args)
    except OperationalError as error:
        logger.warning("%s was not queued and waits for the next sweep: %s", task.name, error)
