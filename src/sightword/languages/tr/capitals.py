"""Turkish has two letters i, and each keeps or lacks its dot as a capital."""

TO_UPPER = str.maketrans("i", "İ")
TO_LOWER = str.maketrans("İI", "iı")
