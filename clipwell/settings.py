"""Settings, from the environment or `.env`. docs/configuration.md explains each variable."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from dotenv import dotenv_values

from clipwell import data_folder, s3

PACKAGE_DIR = Path(__file__).resolve().parent
IN_CHECKOUT = (PACKAGE_DIR.parent / "manage.py").exists()
HOME_DIR = PACKAGE_DIR.parent if IN_CHECKOUT else Path.cwd()
ASSETS_DIR = PACKAGE_DIR.parent if IN_CHECKOUT else PACKAGE_DIR

env = environ.Env()
_from_file = dotenv_values(
    os.environ.get("ENV_FILE", HOME_DIR / ".env"), encoding="utf-8-sig", interpolate=False
)
# A variable that is set but empty means the default.
env.ENVIRON = {name: value for name, value in (_from_file | os.environ).items() if value}


def whole_number(name: str, default: int) -> int:
    text = env.str(name, str(default))
    if not text.isdecimal() or int(text) == 0:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {text!r}.")
    return int(text)


def one_of(name: str, default: str, *others: str) -> str:
    choice: str = env.str(name, default)
    if choice not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {' or '.join([default, *others])}: {choice!r}.")
    return choice


# The site

DEMO = env.bool("CLIPWELL_DEMO", False)
DEFAULT_DATA_DIR = "data/demo" if DEMO else "data/site"
DATA_DIR = (HOME_DIR / Path(env.str("DATA_DIR", DEFAULT_DATA_DIR)).expanduser()).resolve()
data_folder.prepare(DATA_DIR)

DEBUG = env.bool("DEBUG", False)
SECRET_KEY = env.ENVIRON.get("SECRET_KEY") or data_folder.secret_key(DATA_DIR)
BIND_ADDRESS = env.str("BIND_ADDRESS", "127.0.0.1")
PORT = whole_number("PORT", 8000)
WEB_WORKERS = whole_number("WEB_WORKERS", 2)
SITE_URL = env.str("SITE_URL", f"http://127.0.0.1:{PORT}").rstrip("/")
_site = urlsplit(SITE_URL)
if _site.scheme not in ("http", "https") or not _site.hostname:
    raise ImproperlyConfigured(f"SITE_URL must start with http:// or https://, not {SITE_URL!r}.")
ALLOWED_HOSTS = [_site.hostname, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _site.scheme == "https"
if _site.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
# Only the proxy that ends HTTPS is believed about a visitor's address, which rate limits go by.
ALLAUTH_TRUSTED_PROXY_COUNT = 1 if _site.scheme == "https" else 0

MAX_VIDEO_BYTES = whole_number("MAX_VIDEO_MB", 2048) * 2**20
MAX_VIDEO_SECONDS = whole_number("MAX_VIDEO_SECONDS", 15 * 60)
USER_QUOTA_BYTES = whole_number("USER_QUOTA_MB", 20 * 1024) * 2**20
FFMPEG_MEMORY_BYTES = whole_number("FFMPEG_MEMORY_MB", 4096) * 2**20
TRANSCODE_PATIENCE_SECONDS = whole_number("TRANSCODE_PATIENCE_SECONDS", 60)
RETRAIN_EVERY_SECONDS = whole_number("RETRAIN_EVERY_SECONDS", 3600)
LFM_LOSS = one_of("LFM_LOSS", "ranking", "paper")
CAPIPTV_INTERESTS = whole_number("CAPIPTV_INTERESTS", 4)
CAPIPTV_SCORING: Any = one_of("CAPIPTV_SCORING", "mixture", "attention")

# The database

if "DATABASE_URL" in env:
    _database = env.db("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA_DIR / "clipwell.sqlite3")}
_options: dict[str, dict[str, Any]] = {
    "django.db.backends.sqlite3": {
        # Without these, writers that meet fail as "locked" instead of taking turns.
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    },
    "django.db.backends.mysql": {
        "charset": "utf8mb4",
        "init_command": "SET sql_mode = 'STRICT_TRANS_TABLES'",
    },
}
if _database.get("ENGINE") not in _options:
    raise ImproperlyConfigured("DATABASE_URL must start with mysql:// or sqlite://.")
_database["OPTIONS"] = _options[_database["ENGINE"]] | _database.get("OPTIONS", {})
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# MySQL skips allauth's two conditional constraints; allauth checks the same rules itself.
SILENCED_SYSTEM_CHECKS = ["models.W036"]

# Redis and Celery

# Keeps sites apart that share a Redis server, or a host name and so their cookies.
SITE_KEY = data_folder.fingerprint(SECRET_KEY, _database["NAME"])
EMBEDDED_REDIS_SOCKET = None if "REDIS_URL" in env else data_folder.redis_socket(DATA_DIR)
REDIS_URL = env.str("REDIS_URL", f"unix://{quote(str(EMBEDDED_REDIS_SOCKET))}")
REDIS_PREFIX = f"clipwell:{SITE_KEY}:"
REDIS_TIMEOUTS = {"socket_connect_timeout": 0.5, "socket_timeout": 2}
CACHES = {
    "default": {
        "BACKEND": "clipwell.cache.RateLimitCache",
        "LOCATION": [REDIS_URL],
        "KEY_PREFIX": REDIS_PREFIX + "cache",
        "OPTIONS": REDIS_TIMEOUTS,
    }
}

# Files

STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "models": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": DATA_DIR / "models"},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = DATA_DIR / "media"
NGINX_MEDIA_LOCATION = env.str("NGINX_MEDIA_LOCATION", "")
MEDIA_LINK_SECONDS = whole_number("MEDIA_LINK_SECONDS", 300)
MEDIA_ORIGINS = []
if "S3_URL" in env:
    MEDIA_ORIGINS = [s3.endpoint(env.str("S3_URL"))]
    STORAGES["default"] = s3.storage(
        env.str("S3_URL"),
        *(env.str(f"S3_{n}", None) for n in ("ACCESS_KEY", "SECRET_KEY", "REGION")),
    )
FILE_UPLOAD_HANDLERS = ["videos.upload_handler.LimitedUploadHandler"]
FILE_UPLOAD_TEMP_DIR = str(DATA_DIR / "tmp")
DATA_UPLOAD_MAX_NUMBER_FILES = 12  # a video, its cover and its captions
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # serves them where they lie: there is no build step

# Django

INSTALLED_APPS = [
    "pages",
    "operations",
    "moderation",
    "recommender",
    "engagement",
    "videos",
    "accounts",
    "allauth",
    "allauth.account",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "clipwell.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", *MEDIA_ORIGINS],
        "media-src": [SELF, "blob:", *MEDIA_ORIGINS],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
SESSION_COOKIE_NAME = f"session-{SITE_KEY}"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_USERNAME_VALIDATORS = "accounts.models.USERNAME_VALIDATORS"
ACCOUNT_USERNAME_BLACKLIST = ["admin", "moderator", "clipwell"]
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Clipwell] "
ACCOUNT_EMAIL_VERIFICATION = "optional" if "EMAIL_URL" in env else "none"
ACCOUNT_SESSION_REMEMBER = True
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", f"clipwell@{_site.hostname}")
EMAIL_TIMEOUT = 10
if "EMAIL_URL" in env:
    vars().update(env.email("EMAIL_URL"))
else:
    # Not the console: a password reset link does not belong in a log.
    EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    EMAIL_FILE_PATH = DATA_DIR / "mail"

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["clipwell.api.json.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["clipwell.api.json.JSONParser", "rest_framework.parsers.FormParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_RATES": {"pairing_codes": "120/hour", "pairing_guesses": "20/hour"},
    "NUM_PROXIES": ALLAUTH_TRUSTED_PROXY_COUNT,
    "EXCEPTION_HANDLER": "clipwell.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Clipwell API",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
