"""Turns a scene into a finished MP4 and its JPEG cover."""

import subprocess
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from .catalog import Clip
from .city import city
from .landscapes import aurora, mountains, ocean
from .paint import HEIGHT, WIDTH, Layer, Sprite, box, glow, gradient, oval, shape
from .palettes import Palette
from .scenery import Scene
from .skies import balloons, space

FPS = 24
PAINTERS = {paint.__name__: paint for paint in (ocean, mountains, space, city, aurora, balloons)}
# One thread each, because the caller renders a clip on every core.
FFMPEG = f"""
    ffmpeg -v error -y -filter_threads 1 -f rawvideo -pix_fmt rgb0 -s {WIDTH}x{HEIGHT} -r {FPS} -i -
    -vf scale=out_color_matrix=bt709:out_range=tv:flags=area,format=yuv420p
    -c:v libx264 -preset superfast -crf 23 -threads 1 -movflags +faststart -f mp4
    -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv
"""


def render(clip: Clip, video: Path, cover: Path) -> None:
    scene = Scene(clip)
    PAINTERS[clip.topic](scene)
    scene.foreground()
    pill = [box(44, 28, 96, 34), oval(44, 45, 17, 17), oval(140, 45, 17, 17)]
    scene.add(shape(pill, scene.colours.ink, opacity=0.55), _text("Generated", 92, 45, 21))
    _write(scene.layers, 4, video, cover)


def render_stand_in(video: Path, cover: Path) -> None:
    c, middle = Palette.named("steel"), WIDTH // 2
    layers: list[Layer] = [
        Sprite(gradient((WIDTH, HEIGHT), c.sky, c.zenith).convert("RGBA"), 0, 0),
        glow(middle, 440, 300, c.horizon, 0.25),
        _text("Stand-in", middle, 440, 68),
        _text("No file was imported for this video", middle, 515, 27),
    ]
    _write(layers, 2, video, cover)


def _text(words: str, x: int, y: int, size: int) -> Sprite:
    font = ImageFont.load_default(size)
    half = int(font.getlength(words)) // 2 + 2
    image = Image.new("RGBA", (2 * half, 2 * size), (255, 255, 255, 0))
    ImageDraw.Draw(image).text((half, size), words, "white", font, anchor="mm")
    return Sprite(image, x - half, y - size)


def _write(layers: list[Layer], seconds: int, video: Path, cover: Path) -> None:
    # Whatever lies behind the first thing that moves is drawn only once.
    backdrop, moving = Image.new("RGBX", (WIDTH, HEIGHT)), list(layers)
    while moving and isinstance(moving[0], Sprite) and not any(moving[0].sway):
        moving.pop(0)(backdrop, 0)
    command = [*FFMPEG.split(), str(video.absolute())]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        for index in range(seconds * FPS):
            frame = backdrop.copy()
            for layer in moving:
                layer(frame, index / (seconds * FPS))
            if index == 0:  # so that the picture does not jump when playback starts
                frame.convert("RGB").save(cover, "JPEG", quality=88, subsampling=0)
            ffmpeg.stdin.write(frame.tobytes())
    if ffmpeg.returncode:
        raise subprocess.CalledProcessError(ffmpeg.returncode, command)
