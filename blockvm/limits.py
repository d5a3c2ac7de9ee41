"""The most that blockvm takes of each thing. docs/limits.md gives the same figures to users."""

# While a project runs.
CLONES = 300
LIST_ITEMS = 200_000
TEXT_LENGTH = 100_000_000
CALL_DEPTH = 500_000
