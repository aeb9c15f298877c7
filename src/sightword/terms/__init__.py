"""The glossary, the term base, senses, semantic diversity and routing."""
