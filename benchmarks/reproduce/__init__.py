"""Training and scoring every model in docs/results.md."""
