"""Which letter a Romanian word has lost: what stands before it, what stands after it, and the letter."""

RULES = (
    (r"\b", r"ar(?:a|ă|ul|c|in)|ăr|in(?!e\b|a\b|ă\b|ele)|ig|es|eav|ev|el\b|elul|ip|ui[cv]|ânţ|ânț|i-", "Ț"),
    (r"\b", r"st[ae]|ia\b|l[ae]", "Ă"),
    (r"\b", r"[^\W\d]", "Ș"),
)
