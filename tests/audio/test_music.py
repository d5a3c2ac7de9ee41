from itertools import combinations

import numpy as np
import pytest

from blockvm.interpreter.blocks.music import DRUM_COUNT, INSTRUMENT_COUNT
from blockvm.stage.audio.clip import RATE
from blockvm.stage.audio.drums import DRUMS, strike
from blockvm.stage.audio.instruments import INSTRUMENTS
from blockvm.stage.audio.midi import drum_for_midi, instrument_for_midi

BY_NAME = {instrument.name: instrument for instrument in INSTRUMENTS}


def render(clip):
    return clip.at(np.arange(int(clip.seconds * RATE)) / RATE).ravel()


def spectrum(samples):
    """The power at each whole frequency."""
    return np.abs(np.fft.rfft(samples, RATE)) ** 2


def fingerprint(samples):
    """Strength by time and by band, whatever the loudness."""
    slices = np.pad(samples, (0, RATE))[: 8 * 4096].reshape(8, -1) * np.hanning(4096)
    edges = np.unique(np.geomspace(4, 2000, 30).astype(int))
    bands = np.add.reduceat(np.abs(np.fft.rfft(slices)) ** 2, edges, axis=1).ravel() ** 0.25
    return bands / np.linalg.norm(bands)


def test_every_choice_in_the_menus_has_a_sound():
    assert (len(INSTRUMENTS), len(DRUMS)) == (INSTRUMENT_COUNT, DRUM_COUNT)


@pytest.mark.parametrize("name", BY_NAME)
def test_an_instrument_is_in_tune_and_ends_without_a_click(name):
    samples = render(BY_NAME[name].play(69, 0.8))
    power = spectrum(samples)
    assert 330 + power[330:600].argmax() == pytest.approx(440, abs=3)
    assert power[:400].sum() < 0.02 * power.sum()
    assert np.abs(samples).max() > 0.15
    assert max(abs(samples[0]), abs(samples[-1])) < 0.05


@pytest.mark.parametrize("note", [0, 30.5, 100, 130])
def test_no_note_is_too_loud(note):
    assert all(np.abs(render(instrument.play(note, 0.2))).max() < 1 for instrument in INSTRUMENTS)


@pytest.mark.parametrize("kind", ["instruments", "drums"])
def test_no_two_sound_alike(kind):
    clips = map(strike, range(len(DRUMS))) if kind == "drums" else [each.play(60, 0.7) for each in INSTRUMENTS]
    prints = [fingerprint(render(clip)) for clip in clips]
    assert min(np.linalg.norm(one - other) for one, other in combinations(prints, 2)) > 0.1


@pytest.mark.parametrize(("name", "lasts"), [("piano", False), ("marimba", False), ("organ", True), ("cello", True)])
def test_what_is_struck_dies_away(name, lasts):
    samples = render(BY_NAME[name].play(60, 3))
    assert (samples[2 * RATE :][:9000].std() > 0.5 * samples[:9000].std()) == lasts


def test_a_clarinet_has_odd_harmonics():
    power = spectrum(render(BY_NAME["clarinet"].play(57, 1)))
    assert power[660] > 50 * power[440]


def test_drums_run_from_low_to_high():
    bass, conga, bongo, wood_block, claves, hi_hat = (
        spectrum(render(strike(n))).argmax() for n in (1, 13, 12, 9, 8, 5)
    )
    assert 40 < bass < conga < bongo < wood_block < claves < hi_hat


def test_a_long_note_is_heard_whole(speaker, listen):
    speaker.play_note(2, 60, 2, 50)
    expected = render(INSTRUMENTS[2].play(60, 2)) / 2
    assert np.abs(listen()[: len(expected), 0] - expected).max() < 0.01


def test_notes_beyond_scratchs_limit_are_left_out(speaker, channels):
    for _ in range(100):
        speaker.play_drum(8, 100)
    assert len(channels) == 31
    speaker.silence()
    assert not any(channel.get_busy() for channel in channels.values())


def test_midi_numbers():
    numbers = (1, 12.5, 25, 47, 72, 116, 120, 128, 0, 129, float("inf"))
    assert [instrument_for_midi(number) for number in numbers] == [1, 19, 4, 8, 10, 19, 1, 21, 21, 21, 21]
    assert [drum_for_midi(number) for number in (34, 35, 37, 38, 55.5, 81, 82)] == [3, 2, 3, 1, 11, 12, 3]
