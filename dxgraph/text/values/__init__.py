"""Numbers and results in a note become findings, by the graph's indicators and ranges."""
