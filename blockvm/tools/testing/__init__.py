"""Runs tests on projects.

`checks` gives the tests of a file of either kind. For a .blk file, `suite` finds them, `runner` plays one, and
`requests` serves the libraries that they use. `functions` finds and plays those of a .py file.
"""
