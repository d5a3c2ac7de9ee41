import pygame
import pytest

from blockvm.stage.drawable import Bubble
from blockvm.stage.text.fonts import Fonts, runs

HELLO = Bubble("Hello!", thought=False)


def test_a_bubble_sits_above_and_to_the_right(studio):
    studio.add(studio.block("white"), bubble=HELLO)
    assert studio.inked() == studio.inked(2) == pytest.approx((10, 84, 10, 62), abs=1)


def test_a_hidden_sprite_has_no_bubble_and_no_bubble_is_sensed(studio):
    speaker = studio.add(studio.block(), bubble=HELLO)
    studio.change(studio.scene.layers[0], costume=studio.block("black", 480, 360))
    assert studio.color(70, 40) == (255, 255, 255)
    assert not studio.scene.senses.touching_color(studio.add(studio.block(), x=70, y=40, visible=False), 0xFFFFFF, -1)
    speaker.visible = False
    assert studio.color(70, 40) == (0, 0, 0)


def test_a_bubble_changes_sides_only_when_it_must_even_between_pictures(studio):
    sprite = studio.add(studio.block("white"), bubble=HELLO, x=220)
    studio.scene.speech.note(sprite)
    sprite.x = 0
    assert studio.inked()[1] < 0
    sprite.x = -220
    studio.scene.speech.end_frame()
    sprite.x = 0
    assert studio.inked()[0] > 0


def test_a_bubble_stays_on_the_stage(studio):
    studio.add(studio.block("white"), bubble=Bubble("Hmm", thought=True), x=300, y=180)
    assert studio.inked() == pytest.approx((166, 240, 128, 180), abs=1)


def test_a_sprite_that_goes_to_the_front_covers_the_bubbles_that_are_open(studio):
    studio.add(studio.block(), bubble=HELLO)
    cover = studio.add(studio.block("blue", 200, 200))
    assert studio.color(70, 40) == (255, 255, 255)
    studio.scene.speech.note_layer(cover, in_front=True)
    assert studio.color(70, 40) == (0, 0, 255)


def test_a_click_on_a_bubble_reaches_no_sprite_behind_it(studio):
    behind = studio.add(studio.block("blue", 200, 200))
    studio.add(studio.block(), bubble=HELLO)
    assert (studio.scene.pick(70, 40), studio.scene.pick(70, 14)) == (None, behind)
    studio.scene.speech.note_layer(behind, in_front=True)
    studio.scene.layers.append(studio.scene.layers.pop(1))
    assert studio.scene.pick(70, 40) is behind


def test_any_text_stays_text(studio):
    studio.add(studio.block("white"), bubble=Bubble('</text><rect width="900" height="900"/>&\x00\ud800', False))
    assert studio.pixels().min() > 50


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("one two three four", ["one two ", "three four"]),
        ("one\n\ntwo", ["one", "", "two"]),
        ("w" * 10, ["w" * 7, "w" * 3]),
        ("一二三四五。六七", ["一二三四", "五。六七"]),
        ("", [""]),
        ("go to a.org/one/two", ["go to a.org/", "one/two"]),
        ("so it is -55555", ["so it is ", "-55555"]),
        ("what?really", ["what?really"]),
        ("what?honestly", ["what?", "honestly"]),
        ("one two thr !", ["one two ", "thr !"]),
        ("一二三四（五）", ["一二三四", "（五）"]),
        ("w" * 7 + "\u0331w", ["w" * 7 + "\u0331", "w"]),
    ],
)
def test_lines_break_between_words_and_ideographs(text, lines):
    assert Fonts().wrap(text, 14, 72) == lines


def test_chinese_characters_have_the_forms_of_the_text_around_them():
    def first_letter(text):
        return pygame.image.tobytes(Fonts().render(text, 40, "black").subsurface(0, 0, 38, 50), "RGBA")

    assert first_letter("门") == first_letter("门口") != first_letter("门の")
    assert [runs(text)[0][0].family[-2:] for text in ("直", "直す", "直한")] == ["SC", "JP", "KR"]
    assert runs("直", whole_text="直\nす")[0][0].family.endswith("JP")


def test_widths_are_helveticas():
    assert Fonts().width("Hello!", 14) == pytest.approx(35.8, abs=0.2)


@pytest.mark.parametrize("pair", ["ab", "你好", "あの", "안녕", "بت", "אב", "กข", "कख", "🏆🚀"])
def test_each_script_has_its_own_letters(pair):
    first, second = (pygame.image.tobytes(Fonts().render(letter, 20, "black"), "RGBA") for letter in pair)
    assert any(first)
    assert first != second
