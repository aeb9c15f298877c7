"""Translation scores and significance tests."""

from sightword.runtime.extras import require

require("sacrebleu", "sacremoses")
