"""What a project looks like: costumes, the pen, collisions and the picture."""
