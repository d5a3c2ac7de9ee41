"""What `from blockvm import ...` offers for writing a project in Python. docs/python.md is its manual."""
