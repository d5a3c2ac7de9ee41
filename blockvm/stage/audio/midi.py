"""Scratch's nearest instrument or drum to each of General MIDI's, which Scratch 1 projects name."""

from blockvm.arithmetic import round_half_up

# The MIDI numbers that each of Scratch's instruments stands for. Any other number is the synth pad.
_INSTRUMENTS = {
    1: (*range(1, 5), *range(117, 121)),  # piano
    2: (5, 6),  # electric piano
    3: range(17, 25),  # organ
    4: (7, 8, 25, 26, *range(105, 109)),  # guitar
    5: range(27, 33),  # electric guitar
    6: range(33, 41),  # bass
    7: (46,),  # pizzicato
    8: (*range(41, 46), 47, *range(49, 53), 111),  # cello
    9: range(57, 65),  # trombone
    10: (72, 112),  # clarinet
    11: range(65, 69),  # saxophone
    12: (73, 74, 79, 80),  # flute
    13: range(75, 79),  # wooden flute
    14: (69, 70, 71, 110),  # bassoon
    15: (53, 54, 55),  # choir
    16: (12, 14),  # vibraphone
    17: (9, 10, 11, 15, 16, 109, 113, 114),  # music box
    18: (115,),  # steel drum
    19: (13, 48, 56, 116),  # marimba
    20: range(81, 89),  # synth lead
}
_SYNTH_PAD = 21

# The same for drums. Any other number is the side stick.
_DRUMS = {
    1: (38, 40),  # snare drum
    2: (35, 36, 41, 43, 45, 47, 48, 50),  # bass drum
    4: (49, 52, 55, 57),  # crash cymbal
    5: (46, 51, 53, 59),  # open hi-hat
    6: (42, 44),  # closed hi-hat
    7: (54,),  # tambourine
    8: (39,),  # hand clap
    9: (75,),  # claves
    10: (76, 77),  # wood block
    11: (56, 67, 68),  # cowbell
    12: (80, 81),  # triangle
    13: (60, 61, 65, 66),  # bongo
    14: (62, 63, 64),  # conga
    15: (69, 70),  # cabasa
    16: (73, 74),  # guiro
    17: (58,),  # vibraslap
    18: (71, 72, 78, 79),  # cuica
}
_SIDE_STICK = 3


def instrument_for_midi(number: float) -> float:
    number = round_half_up(number)
    return float(next((ours for ours, theirs in _INSTRUMENTS.items() if number in theirs), _SYNTH_PAD))


def drum_for_midi(number: float) -> float:
    number = round_half_up(number)
    return float(next((ours for ours, theirs in _DRUMS.items() if number in theirs), _SIDE_STICK))
