"""One page that shows each script as coloured blocks, beside its Python."""
