"""What `./run` does once everything is installed: start a site, or run one command."""

import os
import signal
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command, execute_from_command_line
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from redis import RedisError

from clipwell import progress, redis
from operations.launch.embedded_redis import redis_running
from operations.launch.locks import file_lock
from operations.launch.site import serve, sole_site


def main() -> None:
    mode, *arguments = sys.argv[1:] or ["site"]
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clipwell.settings")
    if mode == "demo":
        # `.env` describes the real site, whose database and files the demo must not touch.
        os.environ |= {"CLIPWELL_DEMO": "true", "ENV_FILE": os.devnull}
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwinds, so Redis is stopped
    try:
        django.setup()
        if mode == "manage":
            manage(arguments)
        else:
            start_site(demo=mode == "demo")
    except (CommandError, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def manage(arguments: list[str]) -> None:
    if arguments[:1] != ["migrate"]:
        migrate()
    with redis_running():
        execute_from_command_line(["./run manage", *arguments])


def start_site(*, demo: bool) -> None:
    from accounts.services import create_first_admin

    with sole_site(), redis_running():
        check_redis()
        migrate()
        if demo:
            fill_demo()
        if "jax" in sys.modules:
            # The demo was just trained. Start afresh: JAX's threads make it unsafe to fork.
            os.execv(sys.executable, sys.orig_argv)
        if admin := create_first_admin():
            print("\n  Admin:    {}\n  Password: {}  (shown only now)\n".format(*admin), flush=True)
        serve()


def check_redis() -> None:
    """Without it the site would seem to be up, but convert no upload and let nobody log in."""
    try:
        redis.connection().ping()
    except (RedisError, ValueError) as error:
        raise CommandError(f"The Redis at REDIS_URL cannot be used: {error}") from None


def fill_demo() -> None:
    from operations.demo import seed

    try:
        with progress.shown() as report:
            seed.fill_demo(report)
    except seed.NotEmpty:
        raise CommandError(
            f"The site in {settings.DATA_DIR} has data of its own, so the demo will not fill it."
            " Unset DATA_DIR and DATABASE_URL, or point them at something empty."
        ) from None


def migrate() -> None:
    with file_lock("migrate"):
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise CommandError(f"The database cannot be opened: {error}") from None
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Preparing the database", file=sys.stderr)
            call_command("migrate", verbosity=0, skip_checks=True)


if __name__ == "__main__":
    main()
