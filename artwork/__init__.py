"""Makes the pictures and sounds of the bundled games. In the `projects` folder, run `python -m artwork`."""
