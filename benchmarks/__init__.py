"""Sightword against its peers: `python -m benchmarks DATA [NAME ...]`."""
