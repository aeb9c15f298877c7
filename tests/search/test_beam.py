import itertools
import threading
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sightword.model.decoding import Decoding
from sightword.model.quantising import to_int8
from sightword.model.transformer import Transformer
from sightword.runtime.precision import int8_is_exact
from sightword.runtime.workers import run_batches
from sightword.search import beam
from sightword.search.batches import encode_batch
from sightword.search.beam import beam_search
from sightword.search.frontier import repeats_at_end
from sightword.search.scoring import score_translations
from sightword.search.top_tokens import top_tokens
from tests.search.scripted import scripted_search
from tests.tiny import FEATURE_WIDTH, LINES, tiny_model

TEXTS = ["A dog.", "Two cats sleep.", "Zwei Katzen.", LINES[0], "This is a bat."]


def sources_of(model):
    return [model.vocabulary.encode_source(text) for text in TEXTS]


def pictures():
    features = torch.randn(len(TEXTS), 4, FEATURE_WIDTH, generator=torch.Generator().manual_seed(0))
    return [None if row % 2 else picture for row, picture in enumerate(features)]


@pytest.mark.parametrize("settings", [{"beam": 1}, {"beam": 4}, {"beam": 3, "alternatives": 2}])
def test_scoring_equals_decoding(settings):
    model = tiny_model(fusion=True)
    found = beam_search(model, sources_of(model), features=pictures(), **settings)
    for source, picture, hypotheses in zip(sources_of(model), pictures(), found, strict=True):
        targets = [[*each.tokens, model.vocabulary.end] for each in hypotheses]
        scores = score_translations(model, [source] * len(targets), targets, [picture] * len(targets))
        assert scores == pytest.approx([each.log_probability for each in hypotheses], rel=1e-4, abs=1e-3)
        assert len(hypotheses) == 1 + settings.get("alternatives", 0)


def test_int8_results_do_not_depend_on_the_batch_or_the_threads(monkeypatch):
    model = tiny_model()
    if not int8_is_exact():
        pytest.skip("this CPU has no exact int8")
    model.network = to_int8(model.network)
    alone = [beam_search(model, [source])[0] for source in sources_of(model)]
    assert beam_search(model, sources_of(model)) == alone
    monkeypatch.setattr(beam, "FEWEST_ROWS_TO_SHARE", 1)
    monkeypatch.setattr(beam, "worker_count", lambda device: 2)
    assert beam_search(model, sources_of(model)) == alone


@pytest.mark.parametrize("kind", ["sinusoidal", "relative"])
def test_sentences_that_join_a_running_batch_come_out_as_they_do_alone(monkeypatch, kind):
    if not int8_is_exact():
        pytest.skip("this CPU has no exact int8")
    model, sizes = tiny_model(), []
    torch.manual_seed(0)
    model.network = to_int8(Transformer(replace(model.network.config, positions=kind)))
    alone = [beam_search(model, [source], alternatives=1)[0] for source in sources_of(model)]
    add = Decoding.add
    monkeypatch.setattr(Decoding, "add", lambda self, *encoded: sizes.append(add(self, *encoded)) or sizes[-1])
    monkeypatch.setitem(beam.MOST_SENTENCES, "cpu", 2)
    assert beam_search(model, sources_of(model), alternatives=1) == alone
    assert any(rows.start > 0 for rows in sizes)


def test_the_slots_of_finished_sentences_are_used_again():
    model = tiny_model()
    source = model.vocabulary.encode_source(TEXTS[0])
    decoding = Decoding(model.network, 2 * len(source) + 1)
    tables = decoding.tables
    with torch.inference_mode():
        for _ in range(5):
            rows = decoding.add(*encode_batch(model.network, [source], [None]))
            decoding.step(torch.tensor([model.vocabulary.start]), torch.tensor(rows))
    assert decoding.tables is tables


def test_a_failing_worker_stops_the_others():
    stopped = threading.Event()

    def work(fails):
        if fails:
            raise KeyError
        stopped.wait(60)

    with pytest.raises(KeyError):
        run_batches(work, [True, False], 2, stopped.set)
    assert stopped.is_set()


def test_bf16_and_no_sources():
    model = tiny_model(fusion=True)
    model.network.bfloat16()
    assert all(found[0].tokens for found in beam_search(model, sources_of(model), features=pictures()))
    assert beam_search(model, []) == []
    assert score_translations(model, [], []) == []


def test_the_beam_finds_what_greedy_search_misses(monkeypatch):
    chances = {"eine Katze schläft": 0.2, "eine Katze läuft": 0.2, "eine Katze ruht": 0.2, "ein Hund läuft": 0.4}
    assert scripted_search(monkeypatch, chances, beam=1)[0].startswith("eine Katze")
    assert scripted_search(monkeypatch, chances, beam=4) == ["ein Hund läuft"]
    assert scripted_search(monkeypatch, chances, beam=4, prune=False) == ["ein Hund läuft"]


def test_loops_and_empty_translations_are_not_written(monkeypatch):
    chances = {"ein Hund " * 12: 0.9, "": 0.09, "ein Hund läuft": 0.01}
    assert scripted_search(monkeypatch, chances, prune=False)[0].count("ein Hund") in (1, 2)


def test_a_repetition_in_the_source_may_be_translated(monkeypatch):
    assert scripted_search(monkeypatch, {"ja ja ja ja": 1.0}, source="no no no no") == ["ja ja ja ja"]


@given(st.lists(st.integers(0, 2), min_size=1, max_size=20))
def test_repeats_at_end(tokens):
    sizes = itertools.product(range(1, 21), repeat=2)
    expected = max(n for period, n in sizes if period <= len(tokens) and tokens[-period * n :] == tokens[-period:] * n)
    assert repeats_at_end(tokens) == expected


@given(st.integers(1, 1000), st.integers(1, 6) | st.just(200), st.integers(0, 99))
def test_top_tokens_equals_topk_of_the_log_softmax(size, count, seed):
    scores = torch.randn(3, size, generator=torch.Generator().manual_seed(seed)) * torch.tensor([[0.1], [3], [99]]) - 5
    banned = torch.arange(size)[seed % 3 :: 2]
    expected = scores.log_softmax(-1).index_fill(1, banned, -torch.inf)
    values, tokens = map(torch.tensor, top_tokens(scores, banned, count))
    torch.testing.assert_close(scores, expected, rtol=1e-5, atol=1e-5)
    assert torch.equal(values, scores.topk(min(count, size)).values)
    assert torch.equal(scores.gather(1, tokens), values)
    assert all(len(set(row)) == len(row) for row in tokens.tolist())
