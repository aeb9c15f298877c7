"""Probes, the routing sweep, the report, and building SemD tables and lexicons."""
