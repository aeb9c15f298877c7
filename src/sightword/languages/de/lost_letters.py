"""Which letter a German word has lost: what stands before it, what stands after it, and the letter."""

RULES = (
    (r"\b", "l(?:ter|test|pler)", "Ä"),
    (r"\b", r"l|ff[ne]|f[et]|k|st(?!h|e\b|en\b|chen|uar)|rt|d[eil]|s(?:e|i)|hr(?:\b|chen)|re|no|tz|z|sch", "Ö"),
    (r"\b", "PNV|BB|VP|L|FF|KO|STERR", "Ö"),
    (r"\b", r"[^\W\d]", "Ä"),
    ("(?<=GR)", "SS|ß", "Ö"),
    ("(?<=[A-Z])", "[A-Z]", "Ä"),
)
