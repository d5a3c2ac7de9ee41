"""Writes a project as Python for people to read.

`uses` and `facts` find where Python's own operators give Scratch's answers, and `pacing` where a script gives way.
`expressions` and `statements` then write each script, `classes` each sprite, and `program` the files.
"""

from blockvm.tools.teach.exporter.export import Export

__all__ = ["Export"]
