"""Choosing a precision. Nothing is timed, so a machine always makes the same choice."""

from functools import cache
from typing import Literal

import torch

from sightword.runtime.int8 import WEIGHT_LIMIT, Int8Linear

Precision = Literal["int8", "bf16", "fp32"]


def choose_precision(device: torch.device | str) -> Precision:
    """For inference."""
    if torch.device(device).type == "cuda":
        return "bf16" if trains_in_bf16(device) else "fp32"
    # oneDNN has other processors' kernels too, but some of them are slow reference code.
    return "int8" if torch.cpu.get_capabilities().get("avx2") and int8_is_exact() else "fp32"


def trains_in_bf16(device: torch.device | str) -> bool:
    """Whether the device has instructions for bf16. Emulating them is slower than fp32."""
    if torch.device(device).type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # The flags are the processor's own, whereas oneDNN also knows whether it has been capped below them.
    has_instructions = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return has_instructions and _uses_onednn() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def int8_is_exact() -> bool:
    """Whether this CPU multiplies the largest inputs and weights without overflow."""
    return _uses_onednn() and _multiplies_exactly()


def _uses_onednn() -> bool:
    return bool(torch.backends.mkldnn.is_available() and torch.backends.mkldnn.enabled)


@cache
@torch.inference_mode()
def _multiplies_exactly() -> bool:
    signs = torch.randint(2, (96, 128), generator=torch.Generator().manual_seed(0)) * 2 - 1
    states, weight = signs[:32].float(), signs[32:] * WEIGHT_LIMIT
    try:
        layer = Int8Linear(weight.to(torch.int8), torch.ones(len(weight)), None)
        # One row and many rows take different kernels.
        return all(torch.allclose(layer(rows), rows @ weight.T.float(), atol=0.1) for rows in (states[:1], states))
    except (RuntimeError, AttributeError):  # This build of PyTorch lacks the kernel.
        return False
