from io import BytesIO

from PIL import Image


def picture(kind="PNG", size=(40, 20), mode="RGB", colour="red", **options):
    Image.new(mode, size, colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def opened(content):
    return Image.open(BytesIO(content))
