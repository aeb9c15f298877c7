"""Turning a device's name into a device that is there."""

import torch

from sightword.errors import UserError


def choose_device(name: str | torch.device) -> torch.device:
    """`auto` is the first CUDA device if there is one, and otherwise the CPU."""
    name = str(name)
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, number = name.partition(":")
    if name == "cpu":
        return torch.device("cpu")
    if kind != "cuda" or not (number or "0").isdecimal():
        raise UserError(f"Unknown device {name!r}. Use auto, cpu, cuda or cuda:N.")
    if int(number or 0) >= torch.cuda.device_count():
        raise UserError(f"PyTorch finds no device {name}. Use cpu, or install a CUDA build of PyTorch.")
    return torch.device("cuda", int(number)) if number else torch.device("cuda")
