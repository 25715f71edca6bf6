"""From what a note says to its diagnoses, and to what cannot wait."""
