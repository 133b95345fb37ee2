"""The real settings, on a data folder of their own. TEST_DATABASE_URL moves the tests to MySQL."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="clipwell-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ |= {
    "DATA_DIR": _folder,
    "DATABASE_URL": os.environ.get("TEST_DATABASE_URL", ""),
    "ENV_FILE": os.devnull,
} | dict.fromkeys(["REDIS_URL", "EMAIL_URL", "SITE_URL", "SECRET_KEY", "PORT", "LFM_LOSS"], "")
os.environ |= dict.fromkeys(["S3_URL", "NGINX_MEDIA_LOCATION"], "")

from clipwell.settings import *  # noqa: E402, F403
from clipwell.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not os.environ["DATABASE_URL"]:
    # A file, as in production: threads cannot share an in-memory database the same way.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
