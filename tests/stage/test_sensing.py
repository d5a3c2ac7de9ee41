import math
import random

import pytest

RING = '<circle cx="50" cy="50" r="45" fill="none" stroke="black" stroke-width="10"/>'
HALVES = '<rect width="10" height="20" fill="red"/><rect x="10" width="10" height="20" fill="blue"/>'


def test_bounds_are_those_of_what_shows_unless_the_sprite_is_hidden(studio):
    sprite = studio.add(studio.svg('<rect x="40" y="30" width="20" height="40"/>', 100, 100), x=100.4)
    assert studio.scene.senses.bounds(sprite) == (90.5, 110.5, -20.5, 19.5)
    sprite.visible = False
    assert studio.scene.senses.bounds(sprite) == (50, 150, -50, 50)


def test_bounds_follow_the_outline_as_it_turns(studio):
    sprite = studio.add(studio.svg(RING, 100, 100), direction=45)
    assert studio.scene.senses.bounds(sprite) == pytest.approx((-50, 50, -50, 50), abs=2)


def test_the_right_of_the_bounds_counts_back_from_a_width_that_is_not_whole(studio):
    assert studio.scene.senses.bounds(studio.add(studio.block("red", 16.5, 10, center=(0, 0))))[:2] == (0.5, 16)


def test_an_arrow_has_the_bounds_that_scratch_gives_it(studio):
    sprite = studio.add(studio.svg('<path d="M2 2L30 16L2 30L10 16Z"/>', 32, 32), x=46, y=11, direction=51)
    assert studio.scene.senses.bounds(sprite) == pytest.approx((27.0127, 58.2126, -8.7644, 20.5137), abs=1e-3)


def test_only_pixels_that_show_touch(studio):
    ring, dot = studio.add(studio.svg(RING, 100, 100)), studio.add(studio.block("red", 4, 4))
    assert not studio.scene.senses.touching_any(dot, [ring, dot])
    dot.x = 45
    assert studio.scene.senses.touching_any(dot, [ring])
    assert studio.scene.senses.touching_any(ring, [dot])


def test_ghosts_touch_but_hidden_sprites_do_not(studio):
    one, other = studio.add(studio.block()), studio.add(studio.block(), effects={"ghost": 100})
    assert studio.scene.senses.touching_any(one, [other])
    other.visible = False
    assert not studio.scene.senses.touching_any(one, [other])
    assert not studio.scene.senses.touching_any(other, [one])


def test_nothing_touches_beyond_the_stage(studio):
    one, other = (studio.add(studio.block(), x=260) for _ in range(2))
    assert not studio.scene.senses.touching_any(one, [other])


def test_discs_touch_when_geometry_says_so(studio):
    chance = random.Random(1)
    disc = studio.svg('<circle cx="30" cy="30" r="30"/>', 60, 60)
    one, other = studio.add(disc), studio.add(disc)
    for _ in range(150):
        for sprite in one, other:
            place = {"x": chance.randint(-150, 150), "y": chance.randint(-100, 100)}
            studio.change(sprite, direction=chance.uniform(-180, 180), size=chance.choice([40, 100, 500]), **place)
        gap = math.dist((one.x, one.y), (other.x, other.y)) - 0.3 * (one.size + other.size)
        if abs(gap) > 3:
            assert studio.scene.senses.touching_any(one, [other]) == (gap < 0)


def test_what_is_sensed_does_not_depend_on_the_window(new_studio):
    def sense(zoom):
        studio = new_studio()
        sprite = studio.add(studio.svg(RING, 100, 100), direction=20, size=30)
        studio.pixels(zoom)
        return studio.scene.senses.bounds(sprite), [
            studio.scene.senses.touching_point(sprite, x, 7) for x in range(-20, 20)
        ]

    assert sense(0.5) == sense(4)


def test_a_click_lands_on_the_front_sprite_that_shows_there(studio):
    back, ring = studio.add(studio.block("red", 100, 100)), studio.add(studio.svg(RING, 100, 100))
    hidden = studio.add(studio.block(), visible=False)
    studio.add(studio.block(), effects={"ghost": 100})
    assert [studio.scene.pick(x, 0) for x in (0, 45, 200)] == [back, ring, None]
    assert studio.scene.senses.touching_point(hidden, 0, 0)


@pytest.mark.parametrize(
    ("color", "matches"), [(0x808080, True), (0x87878F, True), (0x888080, False), (0x808880, False), (0x808090, False)]
)
def test_colours_match_by_their_top_five_five_and_four_bits(studio, color, matches):
    studio.add(studio.block("#808080"))
    assert studio.scene.senses.touching_color(studio.add(studio.block()), color, -1) == matches


def test_a_sprite_senses_the_stage_as_it_is_without_itself(studio):
    sprite = studio.add(studio.block("red"), visible=False)
    assert studio.scene.senses.touching_color(sprite, 0xFFFFFF, -1)
    sprite.visible = True
    assert not studio.scene.senses.touching_color(sprite, 0xFF0000, -1)
    studio.scene.pen.queue.add_stroke(0, 0, 0, 0, 100, 0x0000FF, 1)
    assert studio.scene.senses.touching_color(sprite, 0x0000FF, -1)
    studio.add(studio.block("lime", 50, 50), effects={"ghost": 60})
    assert not studio.scene.senses.touching_color(sprite, 0x0000FF, -1)
    assert studio.scene.senses.touching_color(sprite, 0x006699, -1)


@pytest.mark.parametrize("y", [-170, 0, 170])
def test_a_large_sprite_senses_a_speck_anywhere(studio, y):
    studio.change(studio.scene.layers[0], costume=studio.block("white", 480, 360))
    studio.add(studio.block("blue", 4, 4), x=200, y=y)
    sprite = studio.add(studio.block("red", 480, 360))
    assert studio.scene.senses.touching_color(sprite, 0x0000FF, -1)
    assert studio.scene.senses.touching_color(sprite, 0x0000FF, 0xFF0000)
    assert not studio.scene.senses.touching_color(sprite, 0x0000FF, 0xF00000)


def test_one_colour_of_a_sprite_touches_another_whatever_its_ghost(studio):
    studio.add(studio.block("lime"), x=-15)
    sprite = studio.add(studio.svg(HALVES), effects={"ghost": 70})
    assert studio.scene.senses.touching_color(sprite, 0x00FF00, 0xFF0000)
    assert not studio.scene.senses.touching_color(sprite, 0x00FF00, 0x0000FF)
