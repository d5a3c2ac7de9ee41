"""Turns costumes into pixels. Each formula is written once: numpy runs it on arrays, machine code on scalars."""
