"""What stands on the interpreter: file formats, the language, the window, the commands, and the Python API."""
