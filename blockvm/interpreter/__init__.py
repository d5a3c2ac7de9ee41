"""Runs a project's scripts: values, the runtime, the blocks, the compiler, and the optional native tier."""
