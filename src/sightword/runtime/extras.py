"""The optional libraries, and what to say when one is missing."""

from importlib.util import find_spec

from sightword.errors import UserError

MODULES_OF_EXTRA = {
    "research": (
        "langcodes",
        "nltk",
        "sacrebleu",
        "sacremoses",
        "scipy",
        "sentence_transformers",
        "sklearn",
        "transformers",
    ),
    "plots": ("jinja2", "matplotlib"),
    "llm": ("openai",),
    "server": ("fastapi", "uvicorn"),
}


def missing_extra(module: str) -> UserError | None:
    """The error for a module that could not be imported, if an extra brings it."""
    module = module.partition(".")[0]
    for extra, modules in MODULES_OF_EXTRA.items():
        if module in modules:
            return UserError(
                f"This needs {module}, from the {extra} extra. In Sightword's folder, run: pip install '.[{extra}]'"
            )
    return None


def require(*modules: str) -> None:
    """For those that are first imported after long work."""
    for module in modules:
        if not find_spec(module) and (error := missing_extra(module)):
            raise error
