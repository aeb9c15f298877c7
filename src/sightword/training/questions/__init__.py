"""Question-answer pairs for the VQA branch."""
