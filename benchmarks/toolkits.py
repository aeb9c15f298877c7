"""The environments of fairseq and Eole."""

from pathlib import Path

from benchmarks.harness import TORCH, peer_python


def fairseq_python() -> Path:
    """conda-forge's build runs on a recent PyTorch. PyPI's needs a compiler and an old pip."""
    return peer_python("fairseq", conda=["python=3.10", "fairseq=0.12", "pytorch=*=cpu_mkl*", "sentencepiece"])


def eole_python() -> Path:
    return peer_python("eole", pip=[TORCH, "eole==0.6.4"])
