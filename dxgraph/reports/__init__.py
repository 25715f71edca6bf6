"""Results as people read them: in the terminal, in tables and in HTML."""
