"""Learning from a hospital's records how far to move the network's weights."""
