"""The transformer, picture fusion, saving and importing."""
