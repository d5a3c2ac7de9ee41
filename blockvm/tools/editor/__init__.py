"""Tools for people who edit scripts. docs/editing.md is their manual."""
