"""Analyses of the knowledge, on GDS."""
