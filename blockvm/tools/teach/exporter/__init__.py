"""Writes a project as readable Python.

`analysis` runs the static analyses. `uses` and `facts` find where Python's operators give Scratch's results, `yields`
where a script yields, and `effects` what can change meanwhile. From those, `loops` finds `for` loops, `bounds` safe
list indices, and `idioms` functions and locals.

Then `expressions` (with `lists`, `strings` and `ranges`) and `statements` write each script, `classes` each sprite, and
`program` the files. `trial` compares a run of a plain export with its project's.
"""

from blockvm.tools.teach.exporter.export import Export

__all__ = ["Export"]
