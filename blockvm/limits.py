"""The most that blockvm takes of each thing. docs/limits.md gives the same figures to users."""

# While a project runs.
CLONES = 300
LIST_ITEMS = 200_000
TEXT_LENGTH = 100_000_000
CALL_DEPTH = 500_000

# In a project's files.
PROJECT_BYTES = 500_000_000
JSON_BYTES = 50_000_000
YAML_BYTES = 5_000_000
YAML_VALUES = 500_000
DATA_NESTING = 100
NESTING = 2_000
ERRORS = 100

# Costumes.
IMAGE_PIXELS = 40_000_000
DRAWN_PIXELS = 20_000_000
SVG_DEPTH = 200
SVG_STEPS = 10_000_000
