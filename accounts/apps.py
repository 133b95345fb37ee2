from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.models.signals import pre_migrate


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        # For every app's tables: this one is the lowest, so it is always installed.
        pre_migrate.connect(store_any_script, sender=self)


def store_any_script(*, using: str, **_: Any) -> None:
    """New tables take the database's character set, which on MariaDB 10 is Latin-1 by default."""
    if connections[using].vendor != "mysql":
        return
    with connections[using].cursor() as cursor:
        cursor.execute("SELECT @@character_set_database")
        if cursor.fetchone() != ("utf8mb4",):
            cursor.execute("ALTER DATABASE CHARACTER SET utf8mb4")
