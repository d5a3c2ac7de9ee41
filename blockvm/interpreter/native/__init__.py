"""The native tier: compiles hot scripts to machine code, with llvmlite.

Machine code works on the Python tier's own storage. It reads and writes Python's lists, floats and strings in place,
with the interpreter lock held.

- `translator/` compiles the functions marked `@compilable`, which hold Scratch's rules, into one library.
- `library/` is the rest of that library: what Python itself does for them, such as counting references.
- `scripts/` compiles a project's scripts to calls of the library.
- `tiering.py` decides what to compile, and when.
"""
