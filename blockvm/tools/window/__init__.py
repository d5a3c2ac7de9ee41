"""The window in which a project plays: its controls, its input, and what is shown over the stage."""

from blockvm.tools.window.window import Window

__all__ = ["Window"]
