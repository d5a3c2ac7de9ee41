"""Compiles a project's scripts to LLVM's assembly language, at one of two levels: quickly, or optimised."""
