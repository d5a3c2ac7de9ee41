"""Scratch's own files: a zip of project.json and the assets that it names."""
