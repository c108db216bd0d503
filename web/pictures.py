"""Uploaded pictures. Each is drawn anew from its pixels, so nothing else of the file is ever stored or served."""

from hashlib import blake2s
from io import BytesIO
from typing import TYPE_CHECKING, Any, Literal

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from web.errors import ActionRefusedError

if TYPE_CHECKING:
    from PIL.Image import Image

MEGABYTE = 1024 * 1024
MAX_BYTES = 10 * MEGABYTE
MAX_MEGAPIXELS = 50
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")


def prepare_picture(content: bytes, side: int, kind: Literal["JPEG", "PNG"]) -> bytes:
    """Return the picture upright, within a square of `side` pixels, without its metadata. JPEG has a white ground."""
    from PIL import Image  # Slow to import.

    if len(content) > MAX_BYTES:
        raise ActionRefusedError(_too_large(), "picture_too_large")
    pixels = _read(content, side)
    # A new image has none of the old one's EXIF, comments or profiles.
    if kind == "JPEG":
        clean = Image.new("RGB", pixels.size, "white")
        clean.paste(pixels, mask=pixels)
    else:
        clean = Image.new("RGBA", pixels.size)
        clean.paste(pixels)
    clean.save(written := BytesIO(), kind, quality=85)
    return written.getvalue()


def _read(content: bytes, side: int) -> "Image":
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        image: Image.Image = Image.open(BytesIO(content), formats=_FORMATS)
        if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
            raise Image.DecompressionBombError
        # A JPEG is then decoded at a fraction of its size.
        image.draft(None, (side, side))
        if image.mode.startswith("I"):
            # Sixteen bits of grey, which a plain conversion would turn white.
            image = image.point(lambda value: value / 256)
        image = ImageOps.exif_transpose(image).convert("RGBA")
        image.thumbnail((side, side))
    except UnidentifiedImageError:
        raise ActionRefusedError(_("This file is not a JPEG, PNG, WebP or GIF picture."), "bad_picture") from None
    except Image.DecompressionBombError:
        why = _("This picture has more than %(limit)s million pixels. Make it smaller.") % {"limit": MAX_MEGAPIXELS}
        raise ActionRefusedError(why, "picture_too_large") from None
    except Exception as error:
        # Pillow's readers fail on a damaged file with almost any exception.
        raise ActionRefusedError(_("This picture is damaged or incomplete."), "bad_picture") from error
    return image


def _too_large() -> str:
    return _("This upload is larger than %(limit)s MB.") % {"limit": MAX_BYTES // MEGABYTE}


class PictureField(forms.FileField):
    """Gives the file's bytes, or None."""

    widget = forms.FileInput({"accept": "image/jpeg,image/png,image/webp,image/gif"})

    def __init__(self, **options: Any) -> None:
        super().__init__(help_text=gettext_lazy("JPEG, PNG, WebP or GIF, up to 10 MB."), **options)

    def clean(self, data: Any, initial: Any = None) -> bytes | None:
        file = super().clean(data, initial)
        if file and file.size > MAX_BYTES:
            raise ValidationError(_too_large())
        return file.read() if file else None


def picture_digest(content: bytes) -> str:
    return blake2s(content, digest_size=8).hexdigest()


def picture_response(request: HttpRequest, content: bytes, media_type: str) -> HttpResponse:
    """Serve a picture, cached for a day if its address has a version. No proxy may keep it: it may be a draft's."""
    etag = f'"{picture_digest(content)}"'
    caching = "private, max-age=86400" if request.GET.get("v") else "private, no-cache"
    response = HttpResponse(content, media_type, headers={"ETag": etag, "Cache-Control": caching})
    return get_conditional_response(request, etag=etag, response=response) or response
