"""The settings of an S3-compatible store, from the address of its bucket."""

from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


def endpoint(url: str) -> str:
    parts = urlsplit(url)
    bucket = parts.path.strip("/")
    if parts.scheme not in ("http", "https") or "@" in parts.netloc or not bucket or "/" in bucket:
        raise ImproperlyConfigured("S3_URL must have the form https://HOST/BUCKET.")
    return f"{parts.scheme}://{parts.netloc}"


def storage(
    url: str, access_key: str | None, secret_key: str | None, region: str | None
) -> dict[str, Any]:
    if not (access_key and secret_key):
        raise ImproperlyConfigured("S3_URL needs S3_ACCESS_KEY and S3_SECRET_KEY.")
    from boto3.s3.transfer import TransferConfig  # an optional dependency, and slow to import

    options = {
        "endpoint_url": endpoint(url),
        "bucket_name": urlsplit(url).path.strip("/"),
        "access_key": access_key,
        "secret_key": secret_key,
        "region_name": region or "us-east-1",
        "addressing_style": "path",  # one origin, which the Content-Security-Policy can name
        "signature_version": "s3v4",
        # By default an opened file is held in memory whole, and ten parts are sent at once.
        "max_memory_size": 2**20,
        "transfer_config": TransferConfig(use_threads=False),
    }
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
