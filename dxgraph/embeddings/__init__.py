"""Triples in; TransE, TransH or TransR vectors and proposed edges out. Only `models` and `training` need torch."""
