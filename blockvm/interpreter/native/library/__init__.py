"""What Python does for a compilable function, written out for machine code. None of it is ever run as Python.

All pointers to objects are borrowed. An object that would die while machine code runs is retired instead, and retired
objects are freed where no pointer to them can be left: once the variables have been stored, between two statements.

A `primitive` that fails sets the `failed` flag and returns a harmless value.
"""
