"""The debugger that `--inspect` puts beside the stage: code, breakpoints, the call stack, variables and the log."""
