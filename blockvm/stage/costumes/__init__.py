"""Opens a costume's file, whether it is a bitmap or an SVG, and turns it into pixels."""
