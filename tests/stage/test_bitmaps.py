import io
import struct
import zlib

import pytest
from PIL import Image, ImageCms

from blockvm.stage.costumes.decoding import decode

GREY, RGB, GREY_ALPHA, RGBA = 0, 2, 4, 6


def chunk(name, content):
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", zlib.crc32(name + content))


def png(depth, kind, pixels, extra=b""):
    """One row. Each pixel is its channels, in thirds of the highest level."""
    bits = "".join(f"{thirds * (2**depth - 1) // 3:0{depth}b}" for pixel in pixels for thirds in pixel)
    bits += "0" * (-len(bits) % 8)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", len(pixels), 1, depth, kind, 0, 0, 0))
    row = chunk(b"IDAT", zlib.compress(b"\0" + int(bits, 2).to_bytes(len(bits) // 8)))
    return b"\x89PNG\r\n\x1a\n" + header + extra + row + chunk(b"IEND", b"")


def colors(data):
    picture = decode(data)
    return [picture.getpixel((x, 0)) for x in range(picture.width)]


@pytest.mark.parametrize("depth", [2, 4, 8, 16])
def test_greys_of_any_depth_with_a_transparent_level(depth):
    clear = chunk(b"tRNS", struct.pack(">H", (2**depth - 1) // 3))
    assert colors(png(depth, GREY, [[0], [1], [2]], clear)) == [(0, 0, 0, 255), (85, 85, 85, 0), (170, 170, 170, 255)]


@pytest.mark.parametrize(
    ("kind", "pixel", "color"),
    [(GREY, [1], (85, 85, 85, 255)), (GREY_ALPHA, [1, 2], (85, 85, 85, 170)), (RGBA, [0, 1, 2, 3], (0, 85, 170, 255))],
)
def test_sixteen_bits(kind, pixel, color):
    assert colors(png(16, kind, [pixel])) == [color]


def test_a_transparent_colour_of_sixteen_bits():
    clear = chunk(b"tRNS", struct.pack(">HHH", 0, 0x5555, 0xFFFF))
    assert [color[3] for color in colors(png(16, RGB, [[0, 1, 3], [0, 2, 3]], clear))] == [0, 255]


@pytest.mark.parametrize(("gamma", "level"), [(45455, 85), (100000, 155)])
def test_gamma(gamma, level):
    assert colors(png(8, GREY, [[1]], chunk(b"gAMA", struct.pack(">I", gamma))))[0][0] == level


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_a_colour_profile_is_applied_unless_it_is_damaged(kind):
    plain = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = plain.replace(b"rXYZ", b"?XYZ").replace(b"gXYZ", b"rXYZ").replace(b"?XYZ", b"gXYZ")
    for profile, color in (swapped, (0, 255, 0, 255)), (b"junk" * 50, (255, 0, 0, 255)):
        Image.new("RGB", (1, 1), "red").save(file := io.BytesIO(), kind, icc_profile=profile)
        assert colors(file.getvalue())[0] == pytest.approx(color, abs=3)


@pytest.mark.parametrize(
    "remark",
    [chunk(b"tEXt", b"a\0b")[:-1] + b"?", chunk(b"zTXt", b"a\0\0" + zlib.compress(bytes(3_000_000)))],
    ids=["damaged", "long"],
)
def test_remarks_in_a_png_do_not_matter(remark):
    assert colors(png(8, GREY, [[3]], remark)) == [(255, 255, 255, 255)]
