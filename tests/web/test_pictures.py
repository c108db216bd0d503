import pytest
from PIL import ExifTags, Image

from tests.support.pictures import opened, picture
from web.errors import ActionRefusedError
from web.pictures import MAX_BYTES, prepare_picture


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_photo_is_turned_upright_made_smaller_and_loses_its_metadata(kind):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "Secret"})
    stored = prepare_picture(picture("JPEG", (400, 200), exif=exif, comment="Secret") + b"Secret", 100, kind)
    assert (opened(stored).format, opened(stored).size, b"Secret" in stored) == (kind, (50, 100), False)


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "shown"),
    [
        ("PNG", "RGBA", (0, 0, 0, 0), (255, 255, 255)),
        ("PNG", "I;16", 32768, (128, 128, 128)),
        ("PNG", "1", 0, (0, 0, 0)),
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0)),
        ("GIF", "RGB", "blue", (0, 0, 255)),
        ("WEBP", "RGB", "blue", (0, 0, 255)),
    ],
)
def test_ordinary_pictures_keep_their_colours(kind, mode, colour, shown):
    stored = prepare_picture(picture(kind, mode=mode, colour=colour), 100, "JPEG")
    assert opened(stored).getpixel((5, 5)) == pytest.approx(shown, abs=3)


def test_what_is_no_usable_picture_is_refused_with_its_cause():
    causes = {
        b"": "not a JPEG",
        b'<svg xmlns="http://www.w3.org/2000/svg"/>': "not a JPEG",
        picture("TIFF"): "not a JPEG",
        picture("PNG", (400, 400))[:-300]: "damaged",
        picture("PNG", (8000, 8000), "1", 0): "50 million pixels",
        picture() + bytes(MAX_BYTES): "10 MB",
    }
    for content, cause in causes.items():
        with pytest.raises(ActionRefusedError, match=cause):
            prepare_picture(content, 100, "JPEG")
