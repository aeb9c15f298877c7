"""The English words that have a capital wherever they stand."""


def has_own_capital(word: str) -> bool:
    """`I`, and sizes such as `M`."""
    return len(word) == 1 and word.isupper() and word != "A"
