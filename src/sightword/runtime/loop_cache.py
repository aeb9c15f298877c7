"""Compiled loops on disk. Numba's own cache runs whatever a damaged file holds, and needs a folder it can write to."""

import inspect
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from sightword.runtime.cache import entry_path, read_entry, write_entry


class LoopCache(NullCache):
    """The same bytes as in Numba's cache, behind a checksum. `helpers` is the file of the loops that `loop` calls."""

    def __init__(self, loop: Callable[..., Any], helpers: str) -> None:
        self._name = loop.__qualname__
        self._sources = (inspect.getfile(loop), helpers)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba's own cache refreshes the whole context, which imports every implementation, and SciPy with them.
        rtsys.initialize(target_context)
        stored = read_entry(self._path(sig, target_context.codegen()))
        return CompileResult._rebuild(target_context, *pickle.loads(stored)) if stored else None

    def save_overload(self, sig: Any, cres: Any) -> None:
        write_entry(self._path(sig, cres.codegen), dumps(cres._reduce()))

    def _path(self, signature: Any, codegen: Any) -> Path:
        sources = [Path(name).read_bytes() for name in self._sources]
        processor = codegen.magic_tuple()
        return entry_path("loops", (self._name, str(signature), sources, processor, numba.__version__, sys.version))
