"""Damaged caches and full disks."""

import errno
import resource
import signal
from contextlib import contextmanager

import numpy as np
import pytest
import torch

from sightword.runtime.cache import entry_path, read_entry, write_entry
from sightword.runtime.kernels import compiled
from sightword.runtime.tensor_files import save_tensors

DAMAGES = {
    "empty": lambda stored: b"",
    "cut short": lambda stored: stored[: len(stored) // 2],
    "zeros": lambda stored: bytes(len(stored)),
    "one bit": lambda stored: stored[:900] + bytes([stored[900] ^ 1]) + stored[901:],
}


def doubled(values):
    return values[0] * 2


def run_afresh():
    """The result of a loop as a new process would get it, and whether it came from the cache."""
    loop = compiled(doubled)
    return loop(np.array([21])), bool(loop.stats.cache_hits)


@contextmanager
def files_limited_to(size):
    """Writing fails part of the way, as on a full disk."""
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_loop_is_compiled_again(empty_cache, damage):
    assert run_afresh() == (42, False)
    (path,) = empty_cache.glob("loops/*")
    path.write_bytes(DAMAGES[damage](path.read_bytes()))
    assert [run_afresh(), run_afresh()] == [(42, False), (42, True)]


def test_loops_run_without_a_cache(empty_cache):
    empty_cache.write_text("no folder can be made here")
    assert run_afresh() == (42, False)


def test_an_entry_that_does_not_fit_leaves_nothing(empty_cache, caplog):
    path = entry_path("things", "key")
    with files_limited_to(100_000):
        write_entry(path, bytes(200_000))
    assert read_entry(path) is None and not list(path.parent.iterdir())
    assert "Cannot write to the cache" in caplog.text


def test_tensors_that_do_not_fit_leave_the_earlier_file_and_name_it(tmp_path):
    path = tmp_path / "weights.safetensors"
    save_tensors(path, {"weight": torch.ones(2)})
    before = path.read_bytes()
    with files_limited_to(100_000), pytest.raises(OSError) as raised:
        save_tensors(path, {"weight": torch.ones(200_000)})
    assert (raised.value.errno, raised.value.filename) == (errno.EFBIG, str(path))
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


def test_tensors_are_as_readable_as_any_new_file(tmp_path):
    save_tensors(tmp_path / "tensors", {"weight": torch.ones(2)})
    (tmp_path / "other").touch()
    assert (tmp_path / "tensors").stat().st_mode == (tmp_path / "other").stat().st_mode
