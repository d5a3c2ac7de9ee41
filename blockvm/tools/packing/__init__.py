"""Makes a program that needs no Python, from a project or from blockvm itself. docs/packing.md is its manual.

`freezing.py` has PyInstaller gather Python and blockvm. PyInstaller sees nothing of a project but its icon. The project
is then copied in as data, beside the settings that `launcher.py` reads when the program starts.
"""
