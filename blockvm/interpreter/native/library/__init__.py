"""The runtime library: what the interpreter would do for a compilable function. None of it is ever run as Python.

All pointers to objects are borrowed references. So an object whose last reference goes is not freed but retired.
Retired objects are freed between two statements, once the variables have been stored, when no pointer can be left.

A `primitive` that fails sets the state's `failed` flag and returns a harmless value.
"""
