"""The demo shop's logo and its events' pictures, drawn from plain shapes."""

from io import BytesIO
from random import Random

from PIL import Image, ImageDraw, ImageOps

_SIZE = (960, 400)
_SKIES = (
    ("#5c1408", "#ffb347"),
    ("#0b1f5c", "#7fdcff"),
    ("#123d22", "#e2f080"),
    ("#54104a", "#ffb0a8"),
    ("#170d3d", "#c4a0ff"),
)
_RIDGES = 4


def draw_landscape(number: int) -> bytes:
    """A sun behind mountains, which `number` places. Consecutive numbers get different colours."""
    chance, (width, height) = Random(number), _SIZE
    shades = ImageOps.invert(Image.linear_gradient("L")).resize(_SIZE).point(lambda value: 250 - value * 0.55)
    draw = ImageDraw.Draw(shades)
    draw.circle((chance.uniform(0.25, 0.75) * width, 0.38 * height), chance.uniform(60, 95), 255)
    for ridge in range(_RIDGES):
        level, step = height * (0.52 + 0.13 * ridge), 70 + 25 * ridge
        peaks = [(x, level + chance.uniform(10, 60) * (-1) ** (x // step)) for x in range(0, width + step, step)]
        draw.polygon([*peaks, (width, height), (0, height)], 150 - 48 * ridge)
    return _saved(ImageOps.colorize(shades, *_SKIES[number % len(_SKIES)]), "JPEG")


def draw_logo(colour: str) -> bytes:
    """An axolotl's face."""
    logo = Image.new("RGB", (600, 600), "white")
    draw = ImageDraw.Draw(logo)
    for side in (-1, 1):
        for reach, top in ((185, 130), (250, 225), (255, 335)):
            draw.line([(300 + side * 90, 320), (300 + side * reach, top)], colour, 52)
            draw.circle((300 + side * reach, top), 26, colour)
    draw.ellipse((105, 185, 495, 485), "#f7b6cb")
    for side in (-1, 1):
        draw.circle((300 + side * 95, 325), 22, "#2b1020")
    draw.arc((235, 315, 365, 410), 25, 155, "#2b1020", 14)
    return _saved(logo.reduce(3), "PNG")


def _saved(image: Image.Image, kind: str) -> bytes:
    image.save(written := BytesIO(), kind, quality=90)
    return written.getvalue()
