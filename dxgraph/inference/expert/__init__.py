"""The expert system: a tree of scored findings for each disease, with capped branches and a threshold."""
