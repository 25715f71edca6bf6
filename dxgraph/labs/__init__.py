"""Indicators, their units and their reference ranges. Nothing here knows Neo4j or reads a note."""
