"""Translation scores and significance tests."""
