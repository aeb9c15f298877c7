"""What `--explain` says about a result."""

from typing import Any


def explain(result: dict[str, Any]) -> str:
    lines = [] if result["used_image"] else ["  No picture was consulted."]
    for choice in result["choices"]:
        effect = "the picture changed it" if choice["changed"] else f"by the {choice['cause']}"
        lines.append(f"  {choice['word']} → {choice['chosen']} ({effect})" if choice["chosen"] else _open(choice))
        lines += [f"    {c['score']:7.2f}  {c['translation']}  ({c['sense']})" for c in choice["candidates"]]
    lines = lines or ["  The picture was consulted; no single word was chosen by it."]
    return "\n".join([*lines, *(f"  To review: {reason}" for reason in result["review"])])


def _open(choice: dict[str, Any]) -> str:
    return f"  {choice['word']} → as the model reads it (nothing showed a sense)"
