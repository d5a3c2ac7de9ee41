"""The panel that `--inspect` puts beside the stage: stepping, each thread's line, and live variables and lists."""
