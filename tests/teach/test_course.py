from io import BytesIO

import pytest
from PIL import Image, ImageChops, ImageStat
from teach import course
from teach.exported import assert_same_as_python

import blockvm

KEYS = [{"frame": 1, "press": "up arrow"}, {"frame": 1, "press": "left arrow"}]


@pytest.mark.parametrize("language", course.PAGES)
def test_the_listings_are_current(language):
    page = (course.COURSE / course.PAGES[language][0]).read_text(encoding="utf-8")
    assert page == course.current_page(language), course.__doc__
    assert {found[2] for found in course.LISTING.finditer(page)} == {f"step{step}.blk" for step in course.STEPS}


@pytest.mark.parametrize("step", course.STEPS)
@pytest.mark.parametrize("language", course.PAGES)
def test_each_step_draws_its_picture_and_runs_as_python(language, step, tmp_path):
    drawn = Image.open(BytesIO(course.picture(f"step{step}", language).png)).convert("RGB")
    shown = Image.open(course.COURSE / "pictures" / f"step{step}.png").convert("RGB")
    assert max(ImageStat.Stat(ImageChops.difference(drawn, shown)).mean) < 0.1, course.__doc__
    assert_same_as_python(course.COURSE / language / f"step{step}.blk", tmp_path, frames=2, events=KEYS)


def test_the_player_slides_along_walls_and_stays_inside():
    with blockvm.load(course.COURSE / "en" / "step8.blk") as game:
        variables = game.sprite("step8").variables
        variables["posX"], variables["posY"], variables["angle"] = 8, 8.5, 45
        game.hold("up arrow", 25)
        assert 8.7 < variables["posX"] < 9
        assert 8.7 < variables["posY"] < 9
