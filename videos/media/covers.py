"""Makes a cover from any picture: upright, in a few sizes, and without its metadata."""

import base64
import io
from typing import IO, NamedTuple

from django.utils.translation import gettext as _
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from videos.media.ffmpeg import BadMedia

register_heif_opener()

FORMATS = ["JPEG", "PNG", "WEBP", "HEIF"]
MOST_BYTES = 30 * 2**20
MOST_MEGAPIXELS = 80
JPEG = "cover.jpg"
BOX = (960, 960)
# The widths of the upright tiles that the small copies fill. The JPEG fills one of 540.
TILE_WIDTHS = (180, 360)
PLACEHOLDER_BOX = (16, 16)


class Cover(NamedTuple):
    files: dict[str, bytes]  # by name
    placeholder: str  # a data URL, short enough to travel in a card


def small_name(width: int) -> str:
    return f"cover-{width}.webp"


def make_cover(picture: IO[bytes]) -> Cover:
    cover = _clean(picture)
    files = {JPEG: _saved(cover, "JPEG", quality=82, progressive=True)}
    for width in TILE_WIDTHS:
        fills = width <= cover.width and width * 16 // 9 <= cover.height
        small = ImageOps.cover(cover, (width, width * 16 // 9)) if fills else cover
        files[small_name(width)] = _saved(small, "WEBP", quality=78, method=2)
    cover.thumbnail(PLACEHOLDER_BOX)
    blur = base64.b64encode(_saved(cover, "WEBP", quality=40)).decode()
    return Cover(files, f"data:image/webp;base64,{blur}")


def _saved(image: Image.Image, kind: str, **options: int) -> bytes:
    image.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def _clean(picture: IO[bytes]) -> Image.Image:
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
    return cover


def _as_rgba(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # converting would clip these greys to white, not scale them
        image = image.point(lambda grey: grey / 257)
    return image.convert("RGBA")
