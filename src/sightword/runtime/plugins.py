"""Users' own classes, named as `module:Class`.

Importing a module runs it, and the name may come from a stranger's model folder. So a module is imported only if its
source shows it to be a plug-in, and never if it came in a folder with a model.
"""

import ast
import inspect
import os
import pkgutil
import site
import sys
from collections.abc import Collection
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sightword.errors import UserError
from sightword.runtime.storage import MODEL_HEADER


def is_plugin_name(name: str) -> bool:
    module, _, class_name = name.partition(":")
    return all(part.isidentifier() for part in (*module.split("."), class_name))


def plugin_class(name: str, base: type, kind: str, built_in: Collection[str]) -> Any:
    """The subclass of `base` that `name` means. `kind` and `built_in` are for messages."""
    if not is_plugin_name(name):
        raise UserError(f"There is no {kind} {name!r}. Choose from {', '.join(built_in)}, or name a module:Class.")
    module, _, class_name = name.partition(":")
    if class_name not in getattr(sys.modules.get(module), "__dict__", ()):
        _check_source(name, base, kind)
    try:
        found = pkgutil.resolve_name(name)
    except Exception as error:  # The user's module may raise anything.
        raise UserError(f"Cannot import the {kind} {name}: {type(error).__name__}: {error}") from error
    if not (isinstance(found, type) and issubclass(found, base)):
        raise UserError(f"The {kind} {name} is not a subclass of {base.__module__}.{base.__name__}.")
    if inspect.isabstract(found):
        raise UserError(f"The {kind} {name} must define {', '.join(sorted(vars(found)['__abstractmethods__']))}.")
    return found


def _check_source(name: str, base: type, kind: str) -> None:
    module, _, class_name = name.partition(":")
    if not (specs := _find(module)) or not (specs[-1].origin or "").endswith(".py"):
        raise UserError(f"The {kind} {name} needs the Python module {module}. Install it, or add it to PYTHONPATH.")
    path = Path(str(specs[-1].origin))
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes(), path)))
    except (SyntaxError, ValueError) as error:
        raise UserError(f"Cannot import the {kind} {name}: {error}") from error
    defines = any(isinstance(node, ast.ClassDef) and node.name == class_name for node in nodes)
    if not defines or not any(base.__module__ in _imported(node) for node in nodes):
        raise UserError(
            f"{name} is not a {kind}: {path} must define the class {class_name} and import from {base.__module__}."
        )
    if model := _model_beside(specs[0]):
        raise UserError(
            f"The {kind} {name} is in a folder with the model {model}, and code that comes with a model is not run. "
            f"If you trust {path}, keep it apart from models."
        )


def _find(module: str) -> list[ModuleSpec]:
    """The module's packages and then itself. `find_spec` would import those packages."""
    top, *inner = module.split(".")
    try:
        spec = find_spec(top)
    except ValueError:  # a module with no spec, such as __main__
        return []
    specs = [spec] if spec else []
    for part in inner:
        if not specs or not (spec := PathFinder.find_spec(part, list(specs[-1].submodule_search_locations or ()))):
            return []
        specs.append(spec)
    return specs


def _imported(node: ast.AST) -> list[str | None]:
    if isinstance(node, ast.ImportFrom):
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _model_beside(top: ModuleSpec) -> Path | None:
    """A downloaded folder can be imported as a package from the folder above it. An installed one was chosen."""
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    if not top.submodule_search_locations:
        folder = Path(str(top.origin)).parent
        return folder if (folder / MODEL_HEADER).exists() else None
    packages = [place for place in top.submodule_search_locations if str(Path(place).parent) not in installed]
    walks = (step for package in packages for step in os.walk(package))
    return next((Path(folder) for folder, _, names in walks if MODEL_HEADER in names), None)
