"""NodeRank: weighted PageRank from a note's findings to diseases (DLKN-MLC)."""
