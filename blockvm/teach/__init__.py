"""From Scratch to Python: the API that pupils write on, the exporter, the explain page and the inspector."""
