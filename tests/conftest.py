import os
from types import SimpleNamespace

import pytest
from hypothesis import settings

# One thread a process: the suite runs on several processes, and the models here are tiny.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def sightword(capsys):
    """Run the command line in this process: `sightword("evaluate", ...)` has `.code`, `.out` and `.err`."""
    from sightword.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code or 0, out=printed.out, err=printed.err)

    return run


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """A cache of this test's own, for tests of what is cached."""
    monkeypatch.setenv("SIGHTWORD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
