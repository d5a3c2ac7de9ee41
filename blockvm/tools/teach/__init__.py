"""From Scratch to Python: the exporter, the explain page and the inspector."""
