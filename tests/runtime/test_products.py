"""Every kind of int8 product gives the integers that NumPy does."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sightword.runtime import workers
from sightword.runtime.avx2_product import Avx2Product
from sightword.runtime.int8 import WEIGHT_LIMIT, OneDnnProduct
from sightword.runtime.precision import choose_precision
from sightword.runtime.sparse_product import SparseProduct

pytestmark = pytest.mark.skipif(choose_precision("cpu") != "int8", reason="needs an x86 processor with AVX2")

DENSE = [Avx2Product, lambda weights: OneDnnProduct(torch.from_numpy(weights), rows_vary=True)]
SHAPES = st.tuples(st.integers(0, 20), st.integers(1, 150), st.integers(1, 50))


def integers(seed, shape, spread, lowest, highest):
    return np.random.default_rng(seed).normal(0, spread, shape).clip(lowest, highest).astype(np.int64)


def assert_exact(kind, inputs, weights, raised_by=128):
    product = kind(weights.astype(np.int8))
    found = product((inputs + raised_by).astype(np.uint8)) - getattr(product, "offset", 0)
    np.testing.assert_array_equal(found, inputs @ weights.T)


@pytest.mark.parametrize("kind", DENSE)
@given(shape=SHAPES, spread=st.sampled_from([5, 30, 45, 80, 1000]), seed=st.integers(0, 99))
def test_dense_products_of_any_shape_and_size(kind, shape, spread, seed):
    rows, width, outputs = shape
    weights = integers(seed, (outputs, width), spread / 2, -WEIGHT_LIMIT, WEIGHT_LIMIT)
    assert_exact(kind, integers(seed + 1, (rows, width), spread, -127, 127), weights)


@pytest.mark.parametrize("weight", [-WEIGHT_LIMIT, 32, 33, WEIGHT_LIMIT])
def test_inputs_in_line_with_the_weights_do_not_overflow(weight):
    """These reach the Cauchy-Schwarz bound, on both sides of each change to a shorter run."""
    for place in (slice(None), slice(16, 32), slice(32, 64), slice(80, 96)):
        inputs, weights = np.zeros((255, 3, 96), np.int64), np.zeros((32, 96), np.int64)
        inputs[:, 2, place], weights[-1, place] = np.arange(-127, 128)[:, None], weight
        assert_exact(Avx2Product, inputs.reshape(-1, 96), weights)


@given(shape=SHAPES, spread=st.sampled_from([1, 100, 10_000]), seed=st.integers(0, 99))
def test_sparse_products(shape, spread, seed):
    rows, width, outputs = shape
    weights = integers(seed, (outputs, width), spread, -WEIGHT_LIMIT, WEIGHT_LIMIT)
    assert_exact(SparseProduct, integers(seed + 1, (rows, width), spread, 0, 255), weights, raised_by=0)


def test_rows_in_several_blocks_and_on_several_threads(monkeypatch):
    monkeypatch.setattr(workers, "FEWEST_MULTIPLICATIONS", 1)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    inputs, weights = integers(0, (200, 3072), 30, 0, 127), integers(1, (20, 3072), 15, -WEIGHT_LIMIT, WEIGHT_LIMIT)
    assert_exact(Avx2Product, inputs, weights)
    assert_exact(SparseProduct, inputs, weights, raised_by=0)
