"""Comparisons and baselines."""
