"""A project as text: project.yaml, a .blk file for each sprite, and assets under readable names."""

MANIFEST = "project.yaml"
