from importlib import import_module
from typing import Any

import django

from operations.launch.__main__ import migrate
from operations.launch.embedded_redis import redis_running


def measure(name: str) -> Any:
    """A benchmark's figures, on the empty site that the environment describes."""
    django.setup()
    migrate()
    with redis_running():
        return import_module(f"benchmarks.{name}").run()
