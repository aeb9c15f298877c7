"""The choice of precision, and the same bits from different instructions."""

import os
import subprocess
import sys

import pytest
import torch

from sightword.model.loading import load_to_adapt
from sightword.model.saving import save_model
from sightword.runtime.precision import choose_precision, int8_is_exact, trains_in_bf16
from tests.checkpoints import randomise, write_t5

LOGITS = """
import hashlib, sys, torch
from sightword.model.decoding import Decoding
from sightword.model.loading import load_model
from sightword.search.batches import encode_batch
from sightword.search.top_tokens import top_tokens

model = load_model(sys.argv[1], "en", "de", precision="int8")
sources = [model.vocabulary.encode_source("A small dog runs over the green field. " * n) for n in (1, 2, 5)]
with torch.inference_mode():
    decoding = Decoding(model.network, 1)
    decoding.add(*encode_batch(model.network, sources, [None] * 3))
    logits = torch.stack([decoding.step(torch.tensor([step, 5, 9]), torch.arange(3)) for step in range(20)])
    top_tokens(logits.flatten(0, 1), torch.tensor([], dtype=torch.int64), 2)  # They become log-probabilities.
print(hashlib.sha256(logits.numpy().tobytes()).hexdigest(), bool(logits.std() > 0))
"""
# Narrower vectors, and neither VNNI nor fused multiply-add, in each library that computes.
OLDER_INSTRUCTIONS = {
    "ONEDNN_MAX_CPU_ISA": "SSE41",
    "ATEN_CPU_CAPABILITY": "default",
    "MKL_ENABLE_INSTRUCTIONS": "SSE4_2",
    "NUMBA_CPU_NAME": "nehalem",
    "NUMBA_CPU_FEATURES": "+sse4.2",
}


@pytest.mark.skipif(choose_precision("cpu") != "int8", reason="needs an x86 processor with AVX2")
def test_int8_gives_the_same_bits_with_other_instructions(tmp_path):
    write_t5(tmp_path / "base", d_model=128, d_kv=64, d_ff=256, num_heads=2)
    model, adapter = load_to_adapt(str(tmp_path / "base"), "en", "de", 4)
    randomise(model.network)
    save_model(model, tmp_path / "tuned", adapter)
    printed = {
        subprocess.check_output([sys.executable, "-c", LOGITS, tmp_path / "tuned"], env=os.environ | caps, text=True)
        for caps in ({}, OLDER_INSTRUCTIONS)
    }
    assert len(printed) == 1 and "True" in printed.pop()


def test_with_onednn_off_the_precision_is_fp32(monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    assert (int8_is_exact(), trains_in_bf16("cpu"), choose_precision("cpu")) == (False, False, "fp32")


@pytest.mark.parametrize(
    ("flags", "onednn_has_bf16", "expected"),
    [
        ({"avx2": True}, False, ("int8", False)),
        ({"avx2": True, "avx512_vnni": True}, True, ("int8", False)),
        ({"avx2": True, "avx512_bf16": True}, True, ("int8", True)),
        ({"avx2": True, "avx512_bf16": True}, False, ("int8", False)),
        ({"neon": True}, False, ("fp32", False)),
    ],
)
def test_the_instructions_decide(monkeypatch, flags, onednn_has_bf16, expected):
    monkeypatch.setattr("sightword.runtime.precision._multiplies_exactly", lambda: True)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: flags)
    monkeypatch.setattr(torch.ops.mkldnn, "_is_mkldnn_bf16_supported", lambda: onednn_has_bf16)
    assert (choose_precision("cpu"), trains_in_bf16("cpu")) == expected
