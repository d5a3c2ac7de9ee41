"""What Scratch does to an SVG as it loads it. The expected colours are those that real Scratch shows."""

import base64
import io
import random

import numpy as np
import pytest
from PIL import Image

from blockvm import model
from blockvm.stage.costumes.geometry import Matrix
from blockvm.stage.costumes.paths import parse_path
from blockvm.stage.costumes.rasterising import rasterise
from blockvm.stage.costumes.vector import Vector

RED, BLUE, BLACK, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 255), (0, 0, 0, 0)
FRAME = 'width="100" height="100" viewBox="0 0 100 100"'
STOPS = '<stop offset="0.5" stop-color="red"/><stop offset="0.5" stop-color="blue"/>'
HALVES = f'<linearGradient id="g" gradientUnits="userSpaceOnUse" x1="0" x2="100">{STOPS}</linearGradient>'
LEFT = '<clipPath id="c"><rect width="50" height="100"/></clipPath>'


def vector(shapes, root=FRAME):
    return Vector(model.Costume("", f"<svg {root}>{shapes}</svg>".encode(), "svg", (0, 0)))


def square(attributes=""):
    return f'<path d="M0 0H100V100H0Z" {attributes}/>'


def address(data, kind):
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def stripes(kind="png"):
    """Two pixels: red, then blue."""
    Image.frombytes("RGBA", (2, 1), bytes(RED + BLUE)).convert("RGB").save(file := io.BytesIO(), kind)
    return file.getvalue()


def image(link, attributes='width="100" height="50"'):
    return f'<image {attributes} xlink:href="{link}"/>'


CASES = {
    "a stretched outline stays even": (
        '<path d="M5 10V90" stroke="red" stroke-width="4" transform="scale(10 1)"/>',
        {(38, 50): RED, (33, 50): CLEAR},
    ),
    "an outline in a style is not scaled": (
        '<path d="M5 1V9" style="stroke:red;stroke-width:4" transform="scale(10)"/>',
        {(49, 50): RED, (45, 50): CLEAR},
    ),
    "a gradient moves with its path": (
        HALVES + square('fill="url(#g)" transform="translate(20)"'),
        {(60, 50): RED, (80, 50): BLUE},
    ),
    "a gradient in a style stays": (
        HALVES + square('style="fill:url(#g)" transform="translate(20)"'),
        {(40, 50): RED, (60, 50): BLUE},
    ),
    "a gradient shows on a flat line once moved": (
        f'<linearGradient id="g">{STOPS}</linearGradient>'
        '<path d="M0 40H100" stroke="url(#g)" stroke-width="9" transform="translate(0 10)"/>',
        {(20, 50): RED, (80, 50): BLUE},
    ),
    "the first of two ids counts": (
        HALVES + '<linearGradient id="g"><stop/></linearGradient>' + square('fill="url(#g)"'),
        {(20, 50): RED},
    ),
    "a group's clip moves": (
        LEFT + f'<g clip-path="url(#c)" transform="translate(20)">{square()}</g>',
        {(60, 50): BLACK, (80, 50): CLEAR},
    ),
    "a path's clip stays": (
        LEFT + square('clip-path="url(#c)" transform="translate(20)"'),
        {(40, 50): BLACK, (60, 50): CLEAR},
    ),
    "a command with no numbers is skipped": (
        '<path d="M0 0H90V90LNaN,NaNL0 90z" transform="translate(1)"/>',
        {(9, 80): BLACK},
    ),
    "a link is dropped with its transform": (f'<a transform="scale(0.1)">{square()}</a>', {(90, 90): BLACK}),
    "a missing filter is ignored": (square('filter="url(#f)"'), {(50, 50): BLACK}),
    "an emptied filter hides": ('<filter id="f"><feOffset/></filter>' + square('filter="url(#f)"'), {(50, 50): CLEAR}),
    "a variable": ("<style>:root{--c:red}</style>" + square('style="fill:var(--c)"'), {(50, 50): RED}),
    "a colour with spaces": (square('fill="rgb(0 0 255 / 100%)"'), {(50, 50): BLUE}),
    "the most specific rule wins": (
        "<style>g .a{fill:blue} .a{fill:red} @media print{g .a{fill:red}}</style><g>" + square('class="a"') + "</g>",
        {(50, 50): BLUE},
    ),
    "an important rule beats a style": (
        "<style>#a{fill:blue!important}</style>" + square('id="a" style="fill:red"'),
        {(50, 50): BLUE},
    ),
    "a bitmap with a character set": (
        image(address(stripes(), "image/png;charset=utf-8")),
        {(48, 20): RED, (52, 20): BLUE},
    ),
    "a BMP": (image(address(stripes("bmp"), "image/bmp")), {(20, 20): RED}),
    "the first pixel wins a tie": (
        image(address(stripes(), "image/png"), 'width="1" height="9" preserveAspectRatio="none"'),
        {(0, 4): RED},
    ),
    "an SVG inside": (
        image(address(b'<svg width="2" height="1"><rect width="1" height="1" fill="red"/></svg>', "image/svg+xml")),
        {(20, 20): RED, (70, 20): CLEAR},
    ),
}


@pytest.mark.parametrize(("shapes", "colors"), CASES.values(), ids=CASES)
def test_shapes(shapes, colors):
    picture = vector(shapes).picture(1)
    assert {place: picture.getpixel(place) for place in colors} == colors


@pytest.mark.parametrize(
    ("root", "inked"),
    [
        ('width="50" viewBox="0 0 100 100"', (0, 0, 100, 100)),
        ('width="50" height="50" viewBox="0 0 100 100"', (0, 0, 50, 50)),
        ('width="50%" height="50%" viewBox="0 0 100 100"', (0, 0, 100, 100)),
        ('width="80" height="40" viewBox="0 0 100 100"', (20, 0, 60, 40)),
        ('width="80" height="40" viewBox="0 0 100 100" style="background:red"', (0, 0, 80, 40)),
        ('width="0" height="0" viewBox="0 0 100 100"', None),
    ],
)
def test_the_root_frames_the_picture(root, inked):
    assert vector(square(), root).picture(1).getbbox() == inked


def test_a_file_that_is_cut_off_is_drawn_as_far_as_it_goes():
    data = f"<svg {FRAME}><g>{square()}<path d=".encode()
    assert Vector(model.Costume("", data, "svg")).picture(1).getpixel((50, 50)) == BLACK


@pytest.mark.parametrize(
    ("shapes", "size"),
    [
        ('<path d="M0 0Q50 100 100 0"/>', (101, 51)),
        ('<path d="M0 0a10 10 0 1120 0z" stroke-width="3" transform="scale(2)"/>', (46, 26)),
        ('<circle r="10" stroke-width="4" transform="scale(2)"/>', (44, 44)),
        ('<rect width="10" height="10" style="stroke-width:9"/><rect x="90" width="0" height="5"/>', (11, 11)),
        ('<rect width="10" height="10"/><g style="display:none"><circle r="99"/></g>', (11, 11)),
        ('<svg width="20" height="40" viewBox="0 0 100 100"><rect width="100" height="50"/></svg>', (21, 11)),
        ('<line x2="30"/>', (30, 0)),
    ],
)
def test_measuring(shapes, size):
    costume = vector(shapes, root="")
    assert (costume.width, costume.height) == pytest.approx(size, abs=0.01)


def random_path(chance):
    counts = {"l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "m": 2, "z": 0, "a": 2}
    path = "M50 50"
    for letter in chance.choices(list(counts), k=6):
        is_relative = chance.random() < 0.5
        values = [chance.randint(-20, 20) + 50 * (not is_relative) for _ in range(counts[letter])]
        if letter == "a":
            values[:0] = *chance.sample(range(8, 25), 2), chance.randrange(360), *chance.choices((0, 1), k=2)
        path += (letter if is_relative else letter.upper()) + " ".join(map(str, values))
    return path


@pytest.mark.parametrize("seed", range(40))
def test_a_rewritten_path_fills_what_the_rasteriser_fills(seed):
    path, transform = random_path(random.Random(seed)), "rotate(20 50 50) skewX(9) scale(-1 0.8) translate(-100 9)"
    outline = parse_path(path).transformed(Matrix.parse(transform))
    ours, theirs = (
        np.asarray(rasterise(markup, (100, 100), 1).getchannel("A"), int)
        for markup in (f'<path d="{outline}"/>', f'<path d="{path}" transform="{transform}"/>')
    )
    assert np.abs(ours - theirs).max() <= 130
    low, high = outline.corners()
    rows, columns = np.nonzero(theirs)
    assert all((low.real - 1 <= columns) & (columns <= high.real) & (low.imag - 1 <= rows) & (rows <= high.imag))


def test_the_edge_of_a_flat_drawing_has_four_samples():
    alpha = vector('<path d="M10 10L90 37L30 81Z"/>').picture(1).getchannel("A")
    assert [level for _, level in alpha.getcolors()] == pytest.approx([0, 64, 128, 191, 255], abs=1)


def inked(shapes):
    return vector(shapes).picture(1).getbbox()


def test_a_gradient_on_text_stays_in_place():
    text = '<text font-family="Pixel" font-size="20" y="50" fill="url(#g)">HHHHHH</text>'
    pixels = np.asarray(vector(HALVES + text).picture(1))
    assert (pixels[:, :49, 2].max(), pixels[:, 51:, 0].max(), pixels[:, 51:, 2].max()) == (0, 0, 255)


@pytest.mark.parametrize(
    "shapes",
    [
        '<g font-family="Pixel" font-size="22"><text x="2" y="50">SCORE</text></g>',
        '<text x="2" y="50" style="font:22px Pixel">SCORE</text>',
        '<text x="41.16" y="50" font-family="Pixel" font-size="22" text-anchor="middle"> SCORE\n</text>',
    ],
)
def test_text_is_set_alike_however_its_font_is_given(shapes):
    plain = '<text transform="translate(2 50)" font-family="Pixel" font-size="22"><tspan x="0">SCORE</tspan></text>'
    assert inked(shapes) == pytest.approx(inked(plain), abs=1)


def test_italics_lean_and_kept_spaces_take_room():
    text = '<text y="50" font-family="Sans Serif" font-size="40" {}>{}</text>'.format
    upright, leaning = inked(text("", "l")), inked(text('font-style="italic"', "l"))
    assert leaning[2] - leaning[0] > upright[2] - upright[0] + 3
    assert inked(text('style="white-space:pre"', "   l"))[0] > inked(text("", "   l"))[0] + 25
