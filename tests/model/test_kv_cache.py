"""Attention over remembered keys, by the CPU's loop and by the GPU's gathering, against PyTorch's own."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from sightword.model.kv_cache import NO_SLOT, Lookup, store

HEADS, HEAD_WIDTH, SLOTS = 3, 8, 50


@pytest.mark.parametrize("way", [Lookup.attend, Lookup.attend_by_gathering])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@given(lengths=st.lists(st.integers(1, 40), min_size=1, max_size=5), scale=st.sampled_from([0.1, 1.0, 30.0]))
def test_each_row_attends_to_its_own_slots(way, dtype, lengths, scale):
    torch.manual_seed(sum(lengths))
    query, table = torch.randn(len(lengths), HEADS * HEAD_WIDTH), torch.randn(SLOTS, 2 * HEADS * HEAD_WIDTH).to(dtype)
    slots, bias = torch.randint(SLOTS, (len(lengths), max(lengths))), torch.randn(len(lengths), HEADS, max(lengths))
    slots[torch.arange(max(lengths)) >= torch.tensor(lengths)[:, None]] = NO_SLOT
    lookup = Lookup(HEADS)
    lookup.point(slots, bias.mT)

    found = way(lookup, query, table, scale)

    for row, length in enumerate(lengths):
        keys, values = table[slots[row, :length]].float().view(length, 2, HEADS, -1).permute(1, 2, 0, 3)
        expected = functional.scaled_dot_product_attention(
            query[row].view(HEADS, 1, -1), keys, values, bias[row, :, None, :length], scale=scale
        )
        torch.testing.assert_close(found[row], expected.flatten(), rtol=1e-3, atol=1e-4)


def test_keys_are_rounded_to_bf16_as_pytorch_does():
    torch.manual_seed(0)
    key_value, table = torch.randn(2, 4096) * torch.logspace(-20, 20, 4096), torch.zeros(3, 4096, dtype=torch.bfloat16)
    key_value[0, :4] = torch.tensor([1 + 2**-8, 1 + 3 * 2**-8, -1 - 2**-8, 0])  # ties
    store(key_value, table, torch.tensor([2, 0]))
    assert torch.equal(table[[2, 0]], key_value.bfloat16()) and not table[1].any()
