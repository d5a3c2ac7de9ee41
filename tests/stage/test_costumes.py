import base64
import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageFont

from blockvm import limits
from blockvm.stage.costumes.decoding import decode
from blockvm.stage.text import typefaces

RED, WHITE = (255, 0, 0), (255, 255, 255)
LARGE = '<svg viewBox="0 0 128 128">'
SQUARE = '<rect width="20" height="20" fill="red"/>'


def measures(costume):
    return costume.width, costume.height, costume.center_x, costume.center_y


def embedded(data, kind="image/png"):
    return f'<image width="20" height="20" href="data:{kind};base64,{base64.b64encode(data).decode()}"/>'


def test_a_scene_imports_no_pixel_library_until_it_needs_pixels():
    program = """
import sys
from blockvm.stage.costumes.costume import Costume
from blockvm.stage.drawable import Drawable
from blockvm.stage.scene import Scene
scene = Scene()
scene.pen.queue.add_stroke(0, 0, 1, 1, 1, 0, 1)
scene.pen.queue.add_stamp(Drawable(Costume.blank()))
scene.pen.clear()
print(*{"pygame", "numpy", "PIL", "resvg_py", "llvmlite"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""


def test_the_view_box_gives_the_size_and_moves_the_centre(studio):
    assert measures(studio.costume('<svg width="9" viewBox="10,20 30,40"/>', (15, 25))) == (30, 40, 5, 5)


def test_sizes_have_single_precision(studio):
    assert studio.svg("", 10.1).width == 10.100000381469727


def test_without_a_view_box_the_shapes_and_their_outlines_are_measured(studio):
    shapes = '<g transform="translate(4,-99)" stroke-width="2"><path d="M-3,250v-150h164v150z"/></g>'
    assert measures(studio.costume(f'<svg width="9" height="9">{shapes}</svg>', (0, 0))) == (166, 152, 0, 0)


def test_a_bitmap_is_measured_in_steps(studio):
    assert measures(studio.costume(studio.file((40, 20)), (10, 4), resolution=2)) == (20, 10, 5, 2)


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "bmp", "webp"])
def test_the_content_decides_the_format(studio, kind):
    studio.add(studio.costume(studio.file(kind=kind)))
    assert studio.color(0, 0) == pytest.approx(RED, abs=3)


def test_a_sideways_photograph_stands_upright(studio):
    exif = Image.Exif()
    exif[0x112] = 6
    studio.add(studio.costume(studio.file((40, 20), kind="jpeg", exif=exif)))
    assert studio.inked() == (-10, 10, -20, 20)


@pytest.mark.parametrize(
    "text",
    [
        f'\ufeff<?xml version="1.0" encoding="latin1"?>\r\n<!-- <svg> --><svg viewBox="0 0 20 20">{SQUARE}</svg>junk',
        f'<svg viewBox="0 0 20 20" xmlns:x="&ns_extend;"><x:y/><title>&nbsp;R & D\x01</title>{SQUARE}</svg>',
        '<svg:svg viewBox="0 0 20 20"><svg:rect width="20" height="20" fill="red"/></svg:svg>',
        f'<svg viewBox="0 0 20 20" width="100%" height="100%"><a>{SQUARE}</a><path d="M0 0LNaN NaN"/></svg>',
    ],
)
def test_untidy_svg_is_drawn(studio, text):
    studio.add(studio.costume(text))
    assert (studio.inked(), studio.warnings) == ((-10, 10, -10, 10), [])


@pytest.mark.parametrize("text", ['<svg viewBox="0 0 0 0"/>', "<svg/>", '<svg viewBox="0 0 NaN 5"/>'])
def test_an_empty_costume_shows_and_touches_nothing(studio, text):
    sprite = studio.add(studio.costume(text), x=3)
    assert studio.pixels().min() == 255
    assert studio.scene.senses.bounds(sprite) == (3, 3, 0, 0)
    assert not studio.scene.senses.touching_point(sprite, 3, 0)
    assert not studio.scene.senses.touching_color(sprite, 0xFFFFFF, -1)
    assert not studio.warnings


def test_embedded_bitmaps_and_patterns_are_drawn(studio):
    studio.add(studio.svg(embedded(studio.file(), "img/png")))
    pattern = f'<pattern id="p" width="1" height="1">{SQUARE}</pattern><rect width="20" height="20" fill="url(#p)"/>'
    studio.add(studio.svg(pattern), x=50)
    assert studio.color(0, 0) == studio.color(50, 0) == RED


def test_an_svg_reads_no_other_file(studio, tmp_path):
    picture, words = tmp_path / "secret.png", tmp_path / "secret.txt"
    picture.write_bytes(studio.file())
    words.write_text(SQUARE)
    link = f'<image width="20" height="20" href="{picture}"/>'
    inner = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20">{link}</svg>'.encode()
    for shapes in link, link.replace("href", 'xmlns:q="http://www.w3.org/1999/xlink" q:href'), embedded(inner):
        studio.add(studio.svg(shapes))
    doctype = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{words.as_uri()}">]>'
    studio.add(studio.costume(f'{doctype}<svg viewBox="0 0 20 20">&e;</svg>'))
    assert studio.pixels().min() == 255


def masks_of_masks():
    masks = (
        f'<mask id="m{n + 1}">' + f'<rect width="9" height="9" mask="url(#m{n})"/>' * 10 + "</mask>" for n in range(9)
    )
    return f"{LARGE}{''.join(masks)}</svg>"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "missing or empty"),
        (b"hello", "not an SVG, PNG"),
        (b"<html/>", "not an SVG"),
        (b"<svg><g></svg>", "damaged"),
        (b"<svg =>", "damaged"),
        ("<svg>" + "<g>" * 1000, "nests more than"),
        (LARGE + '<g opacity="0.9">' * 30 + "</g>" * 30 + "</svg>", "translucent"),
        ('<svg viewBox="0 0 2e7 10"/>', "too large"),
        (masks_of_masks(), "shapes"),
        (f"{LARGE}<style>{'*{fill:red}' * 1000}</style>{'<g/>' * 1000}</svg>", "styles"),
        (f"{LARGE}<text>{'a' * 40_000}</text></svg>", "letters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_costume_warns_once_and_shows_a_question_mark(studio, data, cause):
    studio.add(studio.costume(data))
    assert studio.inked() == studio.inked(2) == (-64, 64, -64, 64)
    [warning] = studio.warnings
    assert warning.severity == "warning"
    assert '"look"' in warning.title
    assert cause in warning.title


def test_a_bitmap_that_is_cut_off_keeps_its_size(studio):
    studio.add(studio.costume(studio.file((60, 40))[:60]))
    assert studio.inked() == (-30, 30, -20, 20)
    assert len(studio.warnings) == 1


def test_too_many_pixels_are_refused_before_they_are_decoded(studio, monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 15)
    assert studio.costume(studio.file()).width == studio.svg(embedded(studio.file())).picture(1).width == 128
    assert ["pixels" in warning.title for warning in studio.warnings] == [True, True]


def test_the_bitmaps_of_an_embedded_svg_are_counted_as_they_are_decoded(studio, monkeypatch):
    Image.new("P", (4, 4)).save(gif := io.BytesIO(), "GIF")
    inner = f'<svg viewBox="0 0 20 20">{embedded(gif.getvalue()) * 50}</svg>'
    decoded = []
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 40)
    monkeypatch.setattr("blockvm.stage.costumes.embedded.decode", lambda data: decoded.append(data) or decode(data))
    studio.svg(embedded(inner.encode(), "image/svg+xml")).picture(1)
    assert ["pixels" in warning.title for warning in studio.warnings] == [True]
    assert len(decoded) == 2


def test_a_vast_svg_is_drawn_coarsely(studio, monkeypatch):
    monkeypatch.setattr(limits, "DRAWN_PIXELS", 10_000)
    studio.add(studio.block("red", 1e6, 1e6))
    assert studio.color(0, 0) == RED


def lettered(studio, family, words):
    text = f'<text font-family="{family}" font-size="40" y="50"><tspan x="0">{words}</tspan></text>'
    return studio.svg(text, 480, 80)


@pytest.mark.parametrize(
    ("family", "length"),
    [("Sans Serif", 227), ("Serif", 199), ("Handwriting", 197), ("Marker", 215), ("Curly", 197), ("Pixel", 240)],
)
def test_text_is_as_long_as_in_scratchs_fonts(studio, family, length):
    studio.add(lettered(studio, family, "Game Over!"))
    assert studio.inked()[1] + 240 == pytest.approx(length, abs=6)


@pytest.mark.parametrize("family", ["Sans Serif", "Pixel", "no such font"])
@pytest.mark.parametrize("pair", ["你好", "あの", "안녕", "بت", "🏆🚀"])
def test_other_scripts_have_their_own_letters(studio, family, pair):
    first, second = (np.asarray(lettered(studio, family, letter).picture(1)) for letter in pair)
    assert first.any()
    assert (first != second).any()


@pytest.mark.parametrize("family", ["Sans Serif", "Marker"])
@pytest.mark.parametrize("letter", "直骨门关复画海")
def test_chinese_characters_have_simplified_forms_unless_the_text_is_japanese(studio, family, letter):
    chinese, japanese = (np.asarray(lettered(studio, family, letter + end).picture(1))[:, :38] for end in "，の")
    assert (chinese != japanese).any()
    assert (chinese == np.asarray(lettered(studio, family, letter).picture(1))[:, :38]).all()


def test_every_font_is_installed():
    faces = [face for face in vars(typefaces).values() if isinstance(face, typefaces.Typeface)]
    for face in faces + [face.italic for face in faces]:
        assert ImageFont.truetype(face.path, 10, face.face).getname()[0].startswith(face.family)


def test_a_size_is_found_without_reading_the_rest_of_the_file(studio):
    assert measures(studio.costume(b'<svg viewBox="0 0 30 40"><g></svg>')) == (30, 40, 15, 20)
    assert not studio.warnings
