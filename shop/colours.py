"""An organisation's colour as a style sheet. Its hue is kept, and its lightness moved until text is readable."""

import re
from colorsys import hls_to_rgb, rgb_to_hls
from functools import lru_cache

DEFAULT_COLOUR = "#123c3a"
READABLE = 4.5
"""WCAG's contrast for ordinary text."""
# Of the colours in base.css and components.css, the nearest that each one is read against.
_DIMMEST_ON_BRAND, _DARKEST_LIGHT_GROUND, _LIGHTEST_DARK_GROUND = "#f4b942", "#e4e4dc", "#363636"
_STEP = 0.005


def normalise(typed: str) -> str:
    """Read `8A1C4B` or `#a1c` as browsers write a colour. Anything else is left for the model to refuse."""
    found = re.fullmatch("#?([0-9a-f]{3}|[0-9a-f]{6})", typed.strip().lower())
    if not found:
        return typed.strip()
    return "#" + (found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1]))


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(100)
def style_sheet(colour: str) -> str:
    brand, accent = (_readable(colour, against, -_STEP) for against in (_DIMMEST_ON_BRAND, _DARKEST_LIGHT_GROUND))
    on_dark = _readable(colour, _LIGHTEST_DARK_GROUND, _STEP)
    return (
        f":root {{ --brand: {brand}; --accent: {accent}; --info-bg: {_tint(colour, 0.93)}; }}\n"
        "@media screen and (prefers-color-scheme: dark) "
        f"{{ :root {{ --accent: {on_dark}; --info-bg: {_tint(colour, 0.16)}; }} }}\n"
        f".site-header {{ box-shadow: 0 0.25rem {colour}; }}\n"
    )


def _readable(colour: str, against: str, step: float) -> str:
    """Darken `colour`, or lighten it with a positive `step`, until it stands out on that side of `against`."""
    hue, lightness, saturation = rgb_to_hls(*_channels(colour))
    while contrast(colour, against) < READABLE or (_luminance(colour) - _luminance(against)) * step < 0:
        lightness = min(1.0, max(0.0, lightness + step))
        colour = _from_hls(hue, lightness, saturation)
    return colour


def _tint(colour: str, lightness: float) -> str:
    """A ground in the colour's hue, grey enough that a red shop's notices do not look like errors."""
    hue, _lightness, saturation = rgb_to_hls(*_channels(colour))
    return _from_hls(hue, lightness, min(saturation, 0.3))


def _from_hls(hue: float, lightness: float, saturation: float) -> str:
    return "#" + bytes(round(255 * each) for each in hls_to_rgb(hue, lightness, saturation)).hex()


def _channels(colour: str) -> list[float]:
    return [each / 255 for each in bytes.fromhex(colour[1:])]


def _luminance(colour: str) -> float:
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
