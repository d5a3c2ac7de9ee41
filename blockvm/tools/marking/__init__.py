"""Marks a class's projects.

`submissions` finds them, `worker` runs the checks on one, `pool` keeps a worker on each core within its limits, and
`sheet` and `page` write the results.
"""
