import struct
from dataclasses import replace

import numpy as np
import pygame
import pytest

from blockvm.model import Sound
from blockvm.stage.audio.clip import RATE
from blockvm.stage.audio.recordings import BYTES_A_SECOND
from blockvm.stage.audio.speaker import Tone


def pitch_of(samples):
    return np.abs(np.fft.rfft(samples.sum(axis=1), 4 * RATE)).argmax() / 4


def wav(header, samples):
    body = b"WAVEfmt " + struct.pack("<I", len(header)) + header + b"data" + struct.pack("<I", len(samples)) + samples
    return b"RIFF" + struct.pack("<I", len(body)) + body


def adpcm(blocks):
    """Scratch 2's format, with 505 samples in each block."""
    return wav(struct.pack("<HHIIHHHH", 17, 1, 22050, 11177, 256, 4, 2, 505), (bytes(4) + b"\x91" * 252) * blocks)


def mp3(frames):
    """Silence, with 1152 samples in each frame."""
    return (b"\xff\xfb\x90\x00" + bytes(413)) * frames


@pytest.mark.parametrize(("rate", "width"), [(8000, 1), (11025, 2), (48000, 2)])
def test_a_sound_keeps_its_pitch_and_length_whatever_the_project_says(speaker, listen, beep, rate, width):
    sound = replace(beep(1, rate, width), rate=96000, extension="mp3")
    speaker.play(sound, Tone())
    assert pitch_of(listen()) == pytest.approx(440, abs=1)
    assert speaker.seconds(sound) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("data", "seconds"), [(adpcm(40), 40 * 505 / 22050), (mp3(40), 40 * 1152 / 44100)], ids=[0, 1])
def test_compressed_formats(speaker, problems, data, seconds):
    assert speaker.seconds(Sound("a", data, "wav")) == pytest.approx(seconds, abs=0.06)
    assert not problems


@pytest.mark.parametrize(("cut", "samples"), [(0, 1010), (100, 810), (252, 506), (254, 505)])
def test_the_short_last_block_of_an_adpcm_sound_is_played(speaker, cut, samples):
    data = adpcm(2)
    assert speaker.seconds(Sound("a", data[: len(data) - cut], "wav")) == pytest.approx(samples / 22050, abs=1e-4)


def test_the_block_size_that_an_adpcm_sound_states_does_not_count(speaker, problems):
    data = adpcm(4).replace(struct.pack("<HH", 256, 4), struct.pack("<HH", 7, 4))
    assert (speaker.seconds(Sound("a", data, "wav")), problems) == (pytest.approx(2020 / 22050, abs=1e-4), [])


@pytest.mark.parametrize(("pitch", "speed"), [(120, 2), (-120, 0.5), (70, 1.4983)])
def test_pitch_changes_speed_with_no_break_between_pieces(speaker, listen, beep, pitch, speed):
    speaker.play(beep(1.5), Tone(pitch=pitch))
    heard = listen()
    assert (pitch_of(heard), len(heard) / RATE) == pytest.approx((440 * speed, 1.5 / speed), rel=0.005)
    assert np.abs(np.diff(heard[100:-100, 0], 2)).max() < 0.02


def test_a_playing_sound_goes_on_from_its_place_at_a_new_pitch(speaker, listen, beep, monkeypatch):
    now, sound = [5.0], beep(3)
    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    speaker.play(sound, Tone())
    now[0] += 1
    speaker.pause()
    now[0] += 30
    speaker.resume()
    speaker.adjust(sound, Tone(pitch=120))
    heard = listen()
    assert (pitch_of(heard), len(heard) / RATE) == pytest.approx((880, 1), rel=0.005)


@pytest.mark.parametrize(
    ("tone", "levels"),
    [
        (Tone(50), (0.25, 0.25)),
        (Tone(pan=-100), (0.5, 0)),
        (Tone(50, pan=100), (0, 0.25)),
        (Tone(pan=50), (0.19, 0.46)),
    ],
)
@pytest.mark.parametrize("while_playing", [False, True])
def test_volume_and_pan(speaker, listen, beep, tone, levels, while_playing):
    sound = beep(10 if while_playing else 1, rate=8000)
    speaker.play(sound, Tone() if while_playing else tone)
    speaker.adjust(sound, tone)
    assert tuple(listen()[:-100].max(axis=0)) == pytest.approx(levels, abs=0.02)


def test_stopping_drops_the_queued_piece_too(speaker, beep):
    sound = beep(20)
    speaker.play(sound, Tone(pitch=10))
    speaker.feed()
    assert pygame.Channel(0).get_queue()
    speaker.stop(sound)
    speaker.feed()
    assert not pygame.mixer.get_busy()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"no sound at all" * 9, "damaged"),
        (adpcm(1)[:30], "damaged"),
        (b"\0\0\0\x18ftypmp42" + bytes(99), "MP4"),
        (wav(struct.pack("<HHIIHH", 1, 1, 1, 1, 1, 8), bytes(100_000)), "30 minutes"),
        (wav(struct.pack("<HHIIHH", 1, 1, 1, 10**9, 1, 8), bytes(100_000)), "30 minutes"),
    ],
    ids=range(5),
)
def test_a_sound_that_cannot_be_played_warns_once_and_keeps_its_time(speaker, problems, data, cause):
    sound = Sound("pop", data, "wav", 1000, 2000)
    speaker.play(sound, Tone())
    assert speaker.seconds(sound) == 2
    assert [(problem.severity, cause in problem.title) for problem in problems] == [("warning", True)]


def test_a_sound_with_no_samples_is_no_fault(speaker, problems, beep):
    speaker.play(beep(0), Tone(pitch=10))
    assert not problems


def test_decoded_sounds_are_let_go(speaker, beep, monkeypatch):
    monkeypatch.setattr(speaker._recordings._decoded, "budget", 2.5 * BYTES_A_SECOND)
    decoded, decode = [], pygame.Sound
    monkeypatch.setattr(pygame, "Sound", lambda file: decoded.append(file.getvalue()) or decode(file=file))
    a, b, c = beep(1), beep(1.01), beep(1.02)
    for sound in (a, b, replace(a), c, a, b):
        speaker.seconds(sound)
    assert decoded == [a.data, b.data, c.data, b.data]


def test_with_no_device_it_is_silent_and_keeps_time(speaker, problems, beep, monkeypatch, capfd):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no such driver")
    speaker.play(beep(), Tone())
    speaker.play_note(0, 60, 1, 100)
    speaker.play_drum(0, 100)
    assert (speaker.seconds(beep()), problems, capfd.readouterr().err) == (1, [], "")
