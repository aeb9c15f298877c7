"""Choosing a precision by trying it. CPU flags promise kernels that may be switched off, slow or inexact."""

import hashlib
import json
import os
import platform
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cache
from typing import Literal

import torch
from torch.nn import functional

from sightword.runtime.int8 import FULL_RANGE, REDUCED_RANGE, Int8Linear, quantise_weight
from sightword.runtime.storage import cache_folder, replacing

Precision = Literal["int8", "bf16", "fp32"]

FORMAT = 1
# A lower precision has to be this much faster than fp32 to be worth its rounding.
WORTHWHILE = 1.25


@dataclass(frozen=True)
class Trial:
    """Speeds are relative to fp32."""

    int8_limit: int | None  # the largest weight that multiplies exactly; None if none does
    int8_speed: float
    bf16_speed: float


def choose_precision(device: torch.device | str) -> Precision:
    """The fastest precision for inference that gives right results."""
    if torch.device(device).type == "cpu":
        trial = cpu_trial()
        if trial.int8_speed > max(trial.bf16_speed, WORTHWHILE):
            return "int8"
    return "bf16" if trains_in_bf16(device) else "fp32"


def trains_in_bf16(device: torch.device | str) -> bool:
    if torch.device(device).type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return cpu_trial().bf16_speed > WORTHWHILE


def int8_weight_limit() -> int | None:
    """What to pass to `quantise_weight` on this CPU; None where int8 cannot be used."""
    return cpu_trial().int8_limit


def cpu_trial() -> Trial:
    return _stored_trial(_machine())


def _machine() -> str:
    """Everything that decides which kernels run."""
    switches = sorted((name, value) for name, value in os.environ.items() if name.endswith("_MAX_CPU_ISA"))
    onednn = torch.backends.mkldnn.is_available() and torch.backends.mkldnn.enabled
    features = sorted(torch.cpu.get_capabilities().items())
    return repr((FORMAT, torch.__version__, platform.machine(), features, onednn, switches))


@cache
def _stored_trial(machine: str) -> Trial:
    path = cache_folder("precision") / f"{hashlib.sha256(machine.encode()).hexdigest()[:16]}.json"
    try:
        return Trial(**json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        trial = run_trial()
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(asdict(trial)), "utf-8")
    return trial


@torch.inference_mode()
def run_trial() -> Trial:
    generator = torch.Generator().manual_seed(0)
    states, weight = torch.randn(64, 1024, generator=generator), torch.randn(1024, 1024, generator=generator)
    half_states, half_weight = states.bfloat16(), weight.bfloat16()
    limit = next(filter(_is_exact, (FULL_RANGE, REDUCED_RANGE)), None)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # Threads that wait for a busy core would decide the result.
    try:
        fp32 = _seconds(lambda: functional.linear(states, weight))
        bf16 = _seconds(lambda: functional.linear(half_states, half_weight))
        if limit is None:
            return Trial(None, 0.0, fp32 / bf16)
        layer = Int8Linear(*quantise_weight(weight, limit), None)
        return Trial(limit, fp32 / _seconds(lambda: layer(states)), fp32 / bf16)
    finally:
        torch.set_num_threads(threads)


def _is_exact(limit: int) -> bool:
    """Whether the largest inputs and weights multiply without overflow."""
    if not (torch.backends.mkldnn.is_available() and torch.backends.mkldnn.enabled):
        return False
    signs = torch.randint(2, (96, 128), generator=torch.Generator().manual_seed(0)) * 2 - 1
    states, weight = signs[:32].float(), signs[32:] * limit
    try:
        layer = Int8Linear(weight.to(torch.int8), torch.ones(len(weight)), None)
        # One row and many rows take different kernels.
        return all(torch.allclose(layer(rows), rows @ weight.T.float(), atol=0.1) for rows in (states[:1], states))
    except (RuntimeError, AttributeError):  # This build of PyTorch lacks the kernel.
        return False


def _seconds(work: Callable[[], object]) -> float:
    """The quickest of several runs, which is the one that nothing interrupted."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < 20 and sum(times) < 0.2):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)
