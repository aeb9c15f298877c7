"""Which letter a French word has lost: what stands before it, what stands after it, and the letter."""

RULES = (
    (r"(?:^|(?<=[.!?«] ))", "u[fv]|il|dè|dip|no|so|cum|stro", "Œ"),
    ("", "u", "œ"),
    (r"\b", "il|dè|no|so|cum|stro", "œ"),
    ("(?<=f)", "t[au]", "œ"),
    (r"\b", r"[aà]\b", "Ç"),
    (r"\b", "t[re]", "Ê"),
    (r"\b", r"g[eé]|me|ne|pre", "Â"),
    (r"\b", r"(?:re|ve)\b", "È"),
    (r"(?<!\S)", " ", "À"),
    ("(?<=[A-Z])", "U", "Œ"),
    ("(?<=[A-Z])", "[AO]", "Ç"),
    ("(?<=[A-Z])", "[A-Z]", "È"),
)
