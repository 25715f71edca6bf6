"""TH-SAC: screening for diabetes from a check-up table. Only `network`, `fitting` and `training` need torch."""
