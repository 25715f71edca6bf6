"""Differential diagnosis: what else to rule out, from the graph and from topics learned on records."""
