"""The environments of the peers."""

from functools import cache
from pathlib import Path

from benchmarks.harness import TORCH, Bench, peer_python
from sightword.runtime.hub import pretrained_file

T5 = "google-t5/t5-base"
T5_LIBRARIES = ["transformers==5.27.1", "sentencepiece"]


def fairseq_python() -> Path:
    """conda-forge's build runs on a recent PyTorch. PyPI's needs a compiler and an old pip."""
    return peer_python("fairseq", conda=["python=3.10", "fairseq=0.12", "pytorch=*=cpu_mkl*", "sentencepiece"])


def eole_python() -> Path:
    return peer_python("eole", pip=[TORCH, "eole==0.6.4"])


def transformers_python() -> Path:
    return peer_python("transformers", pip=[TORCH, *T5_LIBRARIES, "pillow"])


@cache
def ctranslate2_t5(bench: Bench) -> tuple[Path, dict[str, Path]]:
    """Its Python, and t5-base converted to its format."""
    python = peer_python("ctranslate2", pip=[TORCH, "ctranslate2", *T5_LIBRARIES])
    folder = python.parent.parent / "t5-base-int8"
    if not (folder / "model.bin").exists():
        converter = python.with_name("ct2-transformers-converter")
        bench.run(converter, "--model", T5, "--quantization", "int8", "--output_dir", folder, "--force")
    return python, {"folder": folder, "pieces": pretrained_file(T5, "spiece.model")}
