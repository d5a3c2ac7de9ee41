"""From the project model, through a typed intermediate form, to Python."""
