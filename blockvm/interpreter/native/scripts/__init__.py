"""Compiles a project's scripts to LLVM's assembly language, at one of two levels: baseline or optimised."""
