"""The one validation of stored knowledge, which `check`, `load` and every predictor share."""
