"""What `--explain` says about a result."""

from typing import Any


def explain(result: dict[str, Any]) -> str:
    lines = [] if result["used_image"] else ["  No picture was consulted."]
    for choice in result["choices"]:
        effect = "the picture changed it" if choice["changed"] else "not changed by the picture"
        lines.append(f"  {choice['word']} → {choice['chosen'] or 'as the text has it'} ({effect})")
        lines += [f"    {c['score']:7.2f}  {c['translation']}  ({c['sense']})" for c in choice["candidates"]]
    return "\n".join(lines) or "  The picture was consulted; no single word was chosen by it."
