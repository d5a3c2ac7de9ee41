"""The native tier: compiles hot blocks without screen refresh to machine code, with llvmlite.

Machine code works on the Python tier's own storage. It reads and writes Python's lists, floats and strings in place,
with the interpreter lock held, and calls a block's Python function for whatever it does not inline.
"""
