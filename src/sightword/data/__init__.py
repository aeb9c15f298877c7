"""Reading lines, tables, pictures and corpora."""
