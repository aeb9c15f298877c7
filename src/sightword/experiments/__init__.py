"""The routing sweep, probes, the report and building the lexicon."""
