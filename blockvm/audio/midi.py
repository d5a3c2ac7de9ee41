"""Scratch's nearest instrument or drum to each of General MIDI's, which Scratch 1 projects name."""

# General MIDI's instruments come in sixteen families of eight.
_FAMILIES = (1, 16, 3, 4, 6, 8, 15, 9, 11, 12, 20, 21, 21, 4, 18, 21)


def instrument_for_midi(number: float) -> float:
    return float(_FAMILIES[int(number - 1) // 8]) if 1 <= number <= 128 else 21.0


def drum_for_midi(number: float) -> float:
    return 2.0 if number < 37 else 3.0
