"""What the workers of the translation benchmark share."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

TASK = "translate English to German: "
WARM_UP = "A sentence that is not among those timed."


def read_job() -> dict[str, Any]:
    return json.loads(Path(sys.argv[1]).read_text("utf-8"))


def time_translation(translate: Callable[[list[str]], list[str]], job: dict[str, Any]) -> None:
    """Print the seconds for all texts at once or, `singly`, the median for one."""
    if not job.get("is_cold"):
        translate([WARM_UP])
    seconds, translations = [], []
    for texts in [[text] for text in job["texts"]] if job["singly"] else [job["texts"]]:
        started = time.perf_counter()
        translations += translate(texts)
        seconds.append(time.perf_counter() - started)
    print(json.dumps({"seconds": statistics.median(seconds), "translations": translations}))
