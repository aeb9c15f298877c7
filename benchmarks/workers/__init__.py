"""Each runs one system in a fresh process, under that system's own Python."""
