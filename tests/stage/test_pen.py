import math

import numpy as np
import pytest
from running.play import LEVELS, Play, needs_native

from blockvm.stage.pen import queue

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


@pytest.fixture
def studio(each_studio):
    return each_studio


def random_strokes(seed, count):
    """Dots and level, upright and slanting lines, on and off the grid and the stage."""
    random = np.random.default_rng(seed)
    start = random.uniform(-280, 280, (count, 2))
    run = random.normal(size=(count, 2)) * random.choice([0, 1e-9, 0.3, 8, 150], (count, 2))
    ends = np.hstack([start, start + run])
    ends = np.where(random.random((count, 1)) < 0.5, np.round(ends * 2) / 2, ends)
    size = random.choice([1, 1, 1.5, 2, 3, 4, 9.3, 60], count)
    opacity = random.choice([1, 1, 0.5, 0.03, 0], count)
    return np.column_stack([ends, size, random.integers(0, 1 << 24, count), opacity])


def drawn_by(studio, rows):
    for row in rows.tolist():
        studio.scene.pen.queue.add_stroke(*row)
    return studio.scene.pen.ink().pixels.view(np.uint8).reshape(360, 480, 4).astype(int)


def drawn_by_geometry(rows):
    x, y = np.arange(480) - 239.5, 179.5 - np.arange(360)[:, None]
    points, picture = x + 1j * y, np.zeros((360, 480, 4))
    for x0, y0, x1, y1, size, color, opacity in rows:
        start, run = complex(x0, y0) + (0.5 + 0.5j) * (size in (1, 3)), complex(x1 - x0, y1 - y0)
        along = ((points - start) / run).real.clip(0, 1) if run else 0
        cover = opacity * ((size + 1) / 2 - abs(points - start - along * run)).clip(0, 1)
        ink = np.array([*int(color).to_bytes(3, "little"), 255])
        inked = cover > 0
        picture[inked] += (ink - picture[inked]) * cover[inked][:, None]
    return picture


def test_strokes_are_round_ended_smooth_and_blended_in_order(studio):
    rows = random_strokes(1, 200)
    assert np.abs(drawn_by(studio, rows) - drawn_by_geometry(rows)).max() <= 2


@needs_native
@pytest.mark.parametrize("seed", range(4))
def test_both_rasterisers_give_the_same_pixels(new_studio, seed):
    rows = random_strokes(seed, 3000)
    assert (drawn_by(new_studio("native"), rows) == drawn_by(new_studio(), rows)).all()


@needs_native
def test_both_rasterisers_stay_inside_the_picture_whatever_the_numbers(new_studio):
    awkward = [0, 1, -5, 1200, 1e11, -1e11, 1e300, math.inf, -math.inf, math.nan]
    rows = np.random.default_rng(1).choice(awkward, (600, 7))
    rows[:, 5] = 0x123456
    native, guarded = new_studio("native"), np.zeros((3, 360 * 480), np.uint32)
    native.scene.pen.queue.add_stroke(0, 0, 0, 0, 1, 0, 0)
    layer = native.scene.pen.ink()
    layer.pixels, layer._canvas = guarded[1], layer._canvas._replace(pixels=guarded[1])
    assert (drawn_by(native, rows) == drawn_by(new_studio(), rows)).all()
    assert guarded[1].any()
    assert not guarded[::2].any()


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_thin_lines_are_crisp(studio, size):
    studio.scene.pen.queue.add_stroke(0, -50, 0, 50, size, 0, 1)
    row = studio.pixels()[180, :, 0]
    assert sorted(row[row < 255]) == [0] * size


def test_transparent_strokes_blend(studio):
    for color in 0xFF0000, 0x0000FF:
        studio.scene.pen.queue.add_stroke(0, 0, 0, 0, 20, color, 0.5)
    assert studio.color(0, 0) == pytest.approx((128, 64, 191), abs=1)


def test_a_stamp_keeps_its_place_among_the_strokes_and_the_look_that_it_had(studio):
    pen, sprite = studio.scene.pen, studio.add(studio.block("red", 40, 40), visible=False)
    pen.queue.add_stroke(0, 0, 0, 0, 100, 0x00FF00, 1)
    pen.queue.add_stamp(sprite)
    pen.queue.add_stroke(0, 0, 0, 0, 10, 0x0000FF, 1)
    pen.queue.add_stamp(studio.change(sprite, x=100, effects={"ghost": 50}))
    studio.change(sprite, effects={"brightness": 100})
    assert [studio.color(x, 0) for x in (0, 15, 40)] == [BLUE, RED, (0, 255, 0)]
    assert studio.color(100, 0) == pytest.approx((255, 127, 127), abs=1)


def test_ink_stays_until_it_is_cleared(studio):
    pen = studio.scene.pen
    pen.queue.add_stroke(0, 0, 0, 0, 10, 0xFF0000, 1)
    assert studio.color(0, 0) == studio.color(0, 0) == RED
    pen.queue.add_stroke(50, 0, 50, 0, 10, 0xFF0000, 1)
    pen.queue.add_stamp(studio.add(studio.block(), visible=False))
    pen.clear()
    assert studio.pixels().min() == 255
    pen.queue.add_stroke(90, 0, 90, 0, 10, 0x0000FF, 1)
    assert studio.inked() == (85, 95, -5, 5)


def test_a_full_queue_is_drawn_and_not_lost(studio, monkeypatch):
    monkeypatch.setattr(queue, "MAX_STROKES", queue.INITIAL_CAPACITY)
    for step in range(3000):
        studio.scene.pen.queue.add_stroke(step % 100, step // 100, step % 100, step // 100, 1, 0, 1)
    assert np.count_nonzero(studio.pixels()[:, :, 0] == 0) == 3000


@pytest.mark.parametrize("engine", LEVELS)
@pytest.mark.parametrize(
    ("change", "color"),
    [("set pen color to [#20406a]", (31, 64, 106)), ("change pen (brightness v) by (100)", (85, 170, 255))],
)
def test_a_colour_goes_through_hue_saturation_and_brightness_as_in_scratch(change, color, engine):
    script = "when flag clicked\ngo\ndefine go :: without screen refresh\nhide\nset pen size to (9)\n"
    play = Play(f"{script}set pen color to [#102030]\n{change}\npen down", frames=1, engine=engine)
    assert play.runtime.scene.picture().get_at((240, 180))[:3] == color
