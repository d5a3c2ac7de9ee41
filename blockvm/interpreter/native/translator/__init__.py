"""Compiles the functions marked `@compilable` from their Python source to LLVM's assembly language.

They keep to this part of Python, and anything else raises `Untranslatable`:

- Floats, 64-bit ints, booleans, text, Scratch's values, tuples and named tuples. A local keeps the type that it first
  has. A parameter that is annotated `Any` takes the type of each call's argument.
- The annotated slots of objects, with their methods and properties; lists; reading dictionaries and sets; and flat
  arrays. An index is never negative or out of range.
- Assignments, `if`, `while`, `for` over a range or a list, `break`, `continue` and `return`.
- Arithmetic, comparisons, and the functions that `calls.py` lists. A `Value` can be used as a float or as text where
  `type(value) is ...` has shown it to be one.
- Calls of any other annotated function, which are made in Python.
"""
