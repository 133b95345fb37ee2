"""Makes a cover from any picture: upright, small, and without its metadata."""

import io
from typing import IO

from django.core.files.base import ContentFile
from django.utils.translation import gettext as _
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from videos.media.ffmpeg import BadMedia

register_heif_opener()

FORMATS = ["JPEG", "PNG", "WEBP", "HEIF"]
MOST_BYTES = 30 * 2**20
MOST_MEGAPIXELS = 80
BOX = (960, 960)


def make_cover(picture: IO[bytes]) -> "ContentFile[bytes]":
    too_large = _("The cover has more than %(limit)s megapixels.") % {"limit": MOST_MEGAPIXELS}
    try:
        with Image.open(picture, formats=FORMATS) as image:
            if image.width * image.height > MOST_MEGAPIXELS * 10**6:
                raise BadMedia(too_large)
            image.thumbnail(BOX)
            upright = _as_rgba(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError:
        raise BadMedia(too_large) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise BadMedia(_("The cover must be a whole JPEG, PNG, WebP or HEIC picture.")) from None
    # Pasting onto a new image leaves EXIF, with its location, behind.
    cover = Image.new("RGB", upright.size, "white")
    cover.paste(upright, mask=upright)
    jpeg = io.BytesIO()
    cover.save(jpeg, "JPEG", quality=82, progressive=True)
    return ContentFile(jpeg.getvalue())


def _as_rgba(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # converting would clip these greys to white, not scale them
        image = image.point(lambda grey: grey / 257)
    return image.convert("RGBA")
