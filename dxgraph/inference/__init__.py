"""One subpackage for each predictor, with its training."""
