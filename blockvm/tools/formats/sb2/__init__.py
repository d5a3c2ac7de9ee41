"""Converts the project.json of Scratch 2 to that of Scratch 3, by the rules that Scratch 3 follows as it opens one."""
