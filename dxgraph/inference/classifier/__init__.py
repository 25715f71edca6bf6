"""Multi-label text classification, with class-discriminative-degree feature selection."""
