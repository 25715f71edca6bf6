"""Chinese clinical notes in, ranked and explained diagnoses out."""
