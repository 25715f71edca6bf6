"""One way to run any predictor over many rows: chunks, workers, resuming."""
