"""Triples in, vectors out: TransE, TransH and TransR. Only `models` and `training` need torch."""
