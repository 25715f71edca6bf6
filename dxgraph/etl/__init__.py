"""One adapter for each format turns files into facts, which one merge writes to the graph."""
