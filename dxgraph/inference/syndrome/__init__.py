"""TCM syndrome differentiation: from the graph alone, or with KDSD."""
