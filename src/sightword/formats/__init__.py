"""File formats: each turns a file into segments, and puts their translations back. None knows a model."""
