"""The objective, the loop, checkpoints and recipes."""
