from itertools import product

import numpy as np

from sightword.training.questions import alignment


def test_forward_backward_equals_a_sum_over_all_paths():
    likelihood = np.random.default_rng(0).random((3, 4)) * 1e-3
    emitted, jumps = likelihood + alignment.UNALIGNED_WEIGHT, alignment._jumps(3)
    expected = np.zeros((3, 4))
    for path in map(np.array, product(range(3), repeat=4)):
        expected[path, range(4)] += jumps[[0, *path[:-1] + 1], path].prod() * emitted[path, range(4)].prod()
    expected *= likelihood / emitted / expected.sum(0)
    np.testing.assert_allclose(alignment._markov(likelihood[None])[0], expected)


def test_a_reversed_cipher_is_aligned():
    random = np.random.default_rng(0)
    sources = [[f"s{word}" for word in random.choice(30, 5, replace=False)] for _ in range(300)]
    targets = [[word.replace("s", "t") for word in reversed(source)] for source in sources]
    aligner = alignment.Aligner(sources, targets)
    links = aligner.align(["s1", "s2", "s3", "new"], ["neu", "t3", "t2", "t1"])
    assert links.span_of(range(2)) == range(2, 4)
    assert links.closeness(range(2), range(2, 4)) > 0.95 > 0.5 > links.closeness(range(2), range(2))
