"""The music extension."""

from blockvm.arithmetic import clamp, wrap_index
from blockvm.interpreter.blocks.slots import Kind, Menu, Slot, menu, number
from blockvm.interpreter.blocks.table import block
from blockvm.interpreter.runtime.sprite import Sprite
from blockvm.interpreter.runtime.thread import IDLE, Steps
from blockvm.stage.audio.midi import drum_for_midi, instrument_for_midi

DRUM_COUNT = 18
INSTRUMENT_COUNT = 21
DRUM = menu(Menu("drum", tuple(str(drum + 1) for drum in range(DRUM_COUNT))), "music_menu_DRUM", "DRUM")
INSTRUMENTS = Menu("instrument", tuple(str(instrument + 1) for instrument in range(INSTRUMENT_COUNT)))
BEATS = number(0.25)


@block("music_playDrumForBeats", DRUM=DRUM, BEATS=BEATS)
def play_drum(sprite: Sprite, drum: float, beats: float) -> Steps:
    sprite.runtime.sounds.speaker.play_drum(wrap_index(drum - 1, DRUM_COUNT), sprite.volume)
    yield from rest(sprite, beats)


@block("music_restForBeats", BEATS=BEATS)
def rest(sprite: Sprite, beats: float) -> Steps:
    clock, seconds = sprite.runtime.clock, _seconds(sprite, beats)
    began = clock.read()
    yield None
    while clock.read() - began < seconds * 1000:
        # With the real clock, poll during the note's last frame. A tune would drag if each note lasted until the next
        # frame.
        yield None if clock.real and began + seconds * 1000 - clock.now < 1000 / clock.frame_rate else IDLE


@block("music_playNoteForBeats", NOTE=Slot(Kind.NUMBER, "60", "note", "NOTE"), BEATS=BEATS)
def play_note(sprite: Sprite, note: float, beats: float) -> Steps:
    if beats > 0:
        speaker = sprite.runtime.sounds.speaker
        speaker.play_note(sprite.instrument, clamp(note, 0.0, 130.0), _seconds(sprite, beats), sprite.volume)
        yield from rest(sprite, beats)


@block("music_setInstrument", INSTRUMENT=menu(INSTRUMENTS, "music_menu_INSTRUMENT", "INSTRUMENT"))
def set_instrument(sprite: Sprite, instrument: float) -> None:
    sprite.instrument = wrap_index(instrument - 1, INSTRUMENT_COUNT)


@block("music_setTempo", TEMPO=number(60))
def set_tempo(sprite: Sprite, beats_a_minute: float) -> None:
    sprite.runtime.tempo = clamp(beats_a_minute, 20.0, 500.0)


@block("music_changeTempo", TEMPO=number(20))
def change_tempo(sprite: Sprite, amount: float) -> None:
    set_tempo(sprite, sprite.runtime.tempo + amount)


@block("music_getTempo")
def tempo(sprite: Sprite) -> float:
    return sprite.runtime.tempo


@block("music_midiPlayDrumForBeats", hidden=True, DRUM=DRUM, BEATS=BEATS)
def play_midi_drum(sprite: Sprite, drum: float, beats: float) -> Steps:
    yield from play_drum(sprite, drum_for_midi(drum), beats)


@block("music_midiSetInstrument", hidden=True, INSTRUMENT=number(1))
def set_midi_instrument(sprite: Sprite, instrument: float) -> None:
    set_instrument(sprite, instrument_for_midi(instrument))


def _seconds(sprite: Sprite, beats: float) -> float:
    return 60 / sprite.runtime.tempo * clamp(beats, 0.0, 100.0)
