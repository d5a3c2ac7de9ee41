"""Fonts, and speech bubbles."""
