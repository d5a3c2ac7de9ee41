import colorsys
import io
import math
import random

import numpy as np
import pytest
from PIL import Image
from running.play import needs_native

from blockvm.stage.drawable import EFFECTS

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
HALVES = '<rect width="40" height="80" fill="red"/><rect x="40" width="40" height="80" fill="blue"/>'


@pytest.fixture
def studio(each_studio):
    return each_studio


@pytest.mark.parametrize(
    ("look", "box"),
    [
        ({}, (0, 40, -10, 0)),
        ({"x": 10.5, "y": -10.5}, (11, 51, -20, -10)),
        ({"size": 200}, (0, 80, -20, 0)),
        ({"direction": 0}, (0, 10, 0, 40)),
        ({"direction": -90}, (-40, 0, 0, 10)),
        ({"direction": -30, "rotation_style": "left-right"}, (-40, 0, -10, 0)),
        ({"direction": 30, "rotation_style": "left-right"}, (0, 40, -10, 0)),
        ({"direction": -30, "rotation_style": "don't rotate"}, (0, 40, -10, 0)),
    ],
)
@pytest.mark.parametrize("zoom", [1, 3])
def test_a_costume_is_placed_turned_and_sized_about_its_centre(studio, look, box, zoom):
    studio.add(studio.block("red", 40, 10, center=(0, 0)), **look)
    assert studio.inked(zoom) == box


def test_the_pen_lies_between_the_backdrop_and_the_sprites(studio):
    studio.change(studio.scene.layers[0], costume=studio.block("lime", 400, 300))
    studio.scene.pen.queue.add_stroke(-50, 0, 50, 0, 10, 0x0000FF, 1)
    studio.add(studio.block("red"))
    studio.add(studio.block("black"), visible=False)
    for zoom in 1, 2:
        row = studio.pixels(zoom)[180 * zoom, ::zoom]
        assert [tuple(row[240 + x]) for x in (0, 30, 100, 220)] == [RED, BLUE, (0, 255, 0), WHITE]


def test_a_backdrop_follows_its_effects(studio):
    backdrop = studio.change(studio.scene.layers[0], costume=studio.block("red", 480, 360))
    assert studio.color(0, 0) == RED
    studio.change(backdrop, effects={"brightness": -100})
    assert studio.color(0, 0) == (0, 0, 0)


@pytest.mark.parametrize("zoom", [2, 2.5, 4])
def test_vectors_stay_sharp_in_a_large_window(studio, zoom):
    studio.add(studio.svg('<circle cx="50" cy="50" r="40"/>', 100, 100))
    row = studio.pixels(zoom)[round(170 * zoom), :, 0]
    assert np.count_nonzero((row > 10) & (row < 245)) <= 4


@pytest.mark.parametrize(("direction", "zoom"), [(90, 1), (77, 1), (90, 1.7), (77, 1.7)])
def test_a_sprite_far_larger_than_the_stage_has_no_seams_and_takes_little_memory(studio, direction, zoom):
    studio.add(studio.block("red", 200, 200), size=1e5, direction=direction)
    assert (studio.pixels(zoom) == RED).all()
    assert studio.scene.cache.bytes_used < 40e6


@pytest.mark.parametrize(
    ("color", "effects", "expected"),
    [
        ("red", {"ghost": 50}, (255, 127, 127)),
        ("red", {"ghost": 500}, WHITE),
        ("red", {"ghost": -50}, RED),
        ("red", {"brightness": 40}, (255, 102, 102)),
        ("red", {"brightness": -40}, (153, 0, 0)),
        ("red", {"color": 100}, (0, 255, 255)),
        ("red", {"color": -200 / 3}, BLUE),
        ("#ee3333", {"color": math.inf}, (51, 51, 51)),
        ("black", {"color": 200}, (14, 0, 0)),
        ("white", {"color": 100}, (232, 255, 255)),
    ],
)
def test_colour_effects(studio, color, effects, expected):
    studio.add(studio.block(color), effects=effects)
    assert studio.color(0, 0) == pytest.approx(expected, abs=1)


def test_the_colour_effect_turns_the_hue(studio):
    for hue, saturation, value, turn in np.random.default_rng(1).uniform(0.2, 1, (20, 4)):
        color = [round(255 * part) for part in colorsys.hsv_to_rgb(hue, saturation, value)]
        studio.add(studio.block("rgb({},{},{})".format(*color)), effects={"color": 200 * turn})
        expected = [255 * part for part in colorsys.hsv_to_rgb((hue + turn) % 1, saturation, value)]
        assert studio.color(0, 0) == pytest.approx(expected, abs=2)


def test_mosaic_repeats_the_costume(studio):
    studio.add(studio.svg(HALVES, 80, 80), effects={"mosaic": 10})
    assert [studio.color(x, 5) for x in (-30, -10, 10, 30)] == [RED, BLUE, RED, BLUE]


def test_pixelate_takes_the_middle_of_each_cell(studio):
    studio.add(studio.svg(HALVES, 80, 80), effects={"pixelate": 500})
    assert [studio.color(x, 5) for x in (9, 10)] == [RED, BLUE]


def test_whirl_turns_the_middle_anticlockwise_and_leaves_the_rim(studio):
    studio.add(studio.svg(HALVES, 80, 80), effects={"whirl": 120})
    assert [studio.color(*place) for place in ((0, 5), (0, -5), (-38, 0), (38, 0))] == [BLUE, RED, RED, BLUE]


def test_fisheye_swells_the_middle(studio):
    studio.add(studio.svg('<circle cx="40" cy="40" r="10"/>', 80, 80), effects={"fisheye": 100})
    assert studio.inked() == pytest.approx((-20, 20, -20, 20), abs=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("amount", [math.inf, -math.inf, 1e300, 1e-300, -100])
def test_extreme_looks_leave_the_rest_of_the_stage_alone(studio, amount):
    costume = studio.block()
    looks = [{"effects": {effect: amount}} for effect in EFFECTS] + [{"size": amount}, {"size": 0}, {"x": amount}]
    for look in looks:
        sprite = studio.add(costume, **look)
        studio.scene.senses.bounds(sprite)
        studio.scene.senses.touching_any(sprite, studio.scene.layers)
        studio.scene.senses.touching_color(sprite, 0, -1)
        studio.scene.pen.queue.add_stamp(sprite)
    studio.add(studio.block("blue"))
    assert studio.color(0, 0) == tuple(studio.pixels(2)[360, 480]) == BLUE


def test_the_cache_is_bounded_and_forgetting_changes_nothing(studio):
    sprite = studio.add(studio.svg(HALVES, 80, 80), direction=10)
    before = studio.pixels()
    studio.scene.cache.budget = 0
    surface = studio.scene.picture()
    for step in range(200):
        studio.change(sprite, direction=step, effects={"color": step + 1})
        studio.scene.draw(surface)
    assert studio.scene.cache.bytes_used <= 16 * 4 * 480 * 360
    studio.change(sprite, direction=10, effects={})
    assert (studio.pixels() == before).all()


def test_costumes_that_are_forgotten_are_drawn_again(studio, monkeypatch):
    monkeypatch.setattr("blockvm.stage.drawing.compositor.MIN_CACHED_SCREENS", 0)
    textures = studio.scene._tiles.textures
    textures.budget = 50_000
    sprites = [studio.add(studio.block(f"rgb({shade},0,0)", 100, 100), x=shade - 100) for shade in range(0, 200, 20)]
    assert [studio.color(shade - 149, 0) for shade in range(0, 200, 20)] == [
        (shade, 0, 0) for shade in range(0, 200, 20)
    ]
    assert sum(len(sprite.costume.textures) for sprite in sprites) <= 2


def fill_at_random(studio, seed):
    chance = random.Random(seed)
    noise = np.random.default_rng(seed).integers(0, 256, (24, 30, 4), np.uint8)
    Image.fromarray(noise).save(file := io.BytesIO(), "png")
    disc = '<circle cx="40" cy="40" r="35" fill="teal" stroke="gold" stroke-width="6" opacity="0.8"/>'
    costumes = [studio.svg(HALVES, 80, 80), studio.svg(disc, 80.5, 80, (5, 60)), studio.costume(file.getvalue())]
    for _ in range(40):
        # The C library's powers and numpy's may differ in the last bit, so the fisheye has a test of its own.
        effects = {name: chance.uniform(-90, 90) for name in EFFECTS if name != "fisheye" and chance.random() < 0.25}
        sprite = studio.add(
            chance.choice(costumes),
            x=chance.uniform(-260, 260),
            y=chance.uniform(-200, 200),
            direction=chance.choice([90, -90, 0, chance.uniform(-180, 180)]),
            size=chance.choice([100, 100, 50, 400, chance.uniform(1, 300)]),
            rotation_style=chance.choice(["all around", "all around", "left-right"]),
            effects=effects,
        )
        if chance.random() < 0.4:
            studio.scene.pen.queue.add_stamp(sprite)
            studio.scene.pen.queue.add_stroke(sprite.x, sprite.y, 0, 0, chance.choice([1, 9]), 0xFF00FF, 0.6)
            sprite.visible = False


@needs_native
@pytest.mark.parametrize(("seed", "zoom"), [(1, 1), (2, 1), (3, 2), (4, 1.3), (5, 0.5)])
def test_machine_code_draws_the_very_same_picture(new_studio, seed, zoom):
    plain, native = new_studio("python"), new_studio("native")
    for each in plain, native:
        fill_at_random(each, seed)
    expected = plain.pixels(zoom)
    # The second time, large sprites come from tiles.
    for _ in range(2):
        assert (native.pixels(zoom) == expected).all()


@needs_native
@pytest.mark.parametrize(("size", "zoom"), [((480, 360), 1), ((480, 360), 2.3), ((641, 333), 1), ((200, 500), 1.5)])
def test_machine_code_draws_and_senses_a_high_quality_pen_alike(new_studio, size, zoom):
    settings = {"stage_width": size[0], "stage_height": size[1], "high_quality_pen": True}
    plain, native = new_studio("python", **settings), new_studio("native", **settings)
    for each in plain, native:
        fill_at_random(each, 6)
        for y in range(9):
            each.scene.pen.queue.add_stroke(-90, 7.3 * y, 90, 7.3 * y * (1 + y % 2), 0.1 * y, 0x00FF00, 1.0)
    expected = plain.pixels(zoom)
    for _ in range(2):
        assert (native.pixels(zoom) == expected).all()
    for each in plain, native:
        each.scene.layers[1:] = []
        probe = each.add(each.block(width=4, height=4), x=-70.0, y=-100.0)
        each.scene.pen.queue.add_stroke(-70, -100, -70, -100, 9, 0x123456, 1.0)
        assert each.scene.senses.touching_color(probe, 0x123456, -1)
        assert not each.scene.senses.touching_color(each.change(probe, x=-50.0), 0x123456, -1)


@pytest.mark.parametrize(("high_quality", "edge"), [(True, 1), (False, 4)])
def test_a_high_quality_pen_is_as_sharp_as_the_latest_window(new_studio, high_quality, edge):
    studio = new_studio(high_quality_pen=high_quality)
    studio.scene.pen.queue.add_stroke(0.4, -50, 0.4, 50, 10, 0, 1.0)
    studio.pixels(0.5)
    right_half = studio.pixels(4)[720, 960:, 0]
    assert ((right_half > 0) & (right_half < 255)).sum() == edge


def test_high_quality_stamps_meet_without_gaps(new_studio):
    studio = new_studio(high_quality_pen=True)
    tile = studio.add(studio.costume(studio.file((8, 8), "black")), size=60.0, visible=False)
    for column in range(100):
        studio.scene.pen.queue.add_stamp(studio.change(tile, x=4.8 * column - 237.6))
    assert not studio.pixels()[180].any()
