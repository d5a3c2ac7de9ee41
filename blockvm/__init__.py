"""Plays Scratch projects and Scratch-style scripts written as text."""
