"""Frequent Italian words that are rare or none in English."""

WORDS = "il|lo|la|le|gli|un|una|di|del|della|sul|nel|e|è|con|che|sono|molto"
