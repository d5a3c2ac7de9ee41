"""Writes a project as Python for people to read.

`analysis` learns what can be proved. `uses` and `facts` find where Python's own operators give Scratch's answers,
`pacing` where a script gives way, and `effects` what can change meanwhile. From that, `loops`, `bounds` and `idioms`
find the `for` loops, the positions that exist, and the functions and locals.

Then `expressions`, with `lists` and `strings`, and `statements` write each script, `classes` each sprite, and `program`
the files. `trial` plays a plain export beside its project.
"""

from blockvm.tools.teach.exporter.export import Export

__all__ = ["Export"]
