"""A running project: sprites, threads, the clock and input. It knows nothing of blocks or windows."""
