"""What sprites touch, and where they begin and end."""
