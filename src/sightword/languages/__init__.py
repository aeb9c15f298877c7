"""All that is particular to one language lies in the folder of its code, in one module for each topic."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any


@cache
def rules(language: str, topic: str) -> Any:
    """The module `languages/LANGUAGE/TOPIC.py`, or None where Sightword knows nothing of that."""
    is_known = language.isalpha() and (Path(__file__).parent / language / f"{topic}.py").exists()
    return import_module(f"{__name__}.{language}.{topic}") if is_known else None


@cache
def rules_of_all(topic: str) -> list[Any]:
    """The module for a topic from every language that has one."""
    return [rules(path.parent.name, topic) for path in sorted(Path(__file__).parent.glob(f"*/{topic}.py"))]
