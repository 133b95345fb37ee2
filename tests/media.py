"""Makes small films and pictures with ffmpeg and Pillow, and reads back what the site made."""

import io
import json
import shlex
import subprocess

from PIL import Image

# Red above blue, so that a frame shows which way up it is.
RED_OVER_BLUE = "color=red:{size}:d={seconds},drawbox=y=ih/2:h=ih:color=blue:t=fill"


def ffmpeg(arguments, target):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *shlex.split(arguments), target], check=True)
    return target


def make_film(path, options="", *, size="96x160", seconds=1, sound=True):
    picture = RED_OVER_BLUE.format(size=size, seconds=seconds)
    tone = f"-f lavfi -i sine=d={seconds}" if sound else ""
    return ffmpeg(f"-f lavfi -i {picture} {tone} {options}", path)


def make_picture(path, size=(60, 100), **options):
    image = Image.new("RGB", size, "red")
    image.paste("blue", (0, size[1] // 2, *size))
    image.save(path, **options)
    return path


def streams_of(path):
    """ffprobe's description of each stream, by kind."""
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    streams = json.loads(subprocess.check_output(command))["streams"]
    return {stream["codec_type"]: stream for stream in streams}


def open_picture(content):
    return Image.open(io.BytesIO(content))


def colours_down(image):
    """The strongest primary colour near the top of a picture, and near its bottom."""

    def strongest(y):
        pixel = image.convert("RGB").getpixel((image.width // 2, y))
        return ["red", "green", "blue"][pixel.index(max(pixel))]

    return strongest(image.height // 8), strongest(image.height * 7 // 8)
