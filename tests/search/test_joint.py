import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sightword.model.decoding import Decoding
from sightword.model.quantising import to_int8
from sightword.search import joint
from sightword.search.beam import beam_search
from sightword.search.constraints import Constraints
from sightword.search.joint import JointSearches
from tests.tiny import tiny_model

PATIENCE = 60
TEXTS = [f"A {'small ' * (number % 5)}dog runs {number}." for number in range(12)]


@pytest.fixture
def model():
    model = tiny_model()
    model.network = to_int8(model.network)
    return model


def callers(cores):
    return ThreadPoolExecutor(8, initializer=JointSearches(cores).join)


def search(model, texts, **options):
    return beam_search(model, list(map(model.vocabulary.encode_source, texts)), **options)


@pytest.mark.parametrize("cores", [1, 2])
def test_callers_with_any_settings_get_what_they_would_alone(model, cores):
    options = [{"beam": 1}, {"beam": 2}, {"alternatives": 3}, {"constraints": [Constraints((("Hund",),), ())] * 2}]
    calls = [(TEXTS[first : first + 2], options[first % 4]) for first in range(8)] + [([], {})]
    with callers(cores) as pool:
        together = [pool.submit(search, model, texts, **each) for texts, each in calls]
        assert [found.result(PATIENCE) for found in together] == [search(model, texts, **each) for texts, each in calls]


def test_a_short_call_joins_a_long_one_at_the_next_step_and_leaves_before_it(model, monkeypatch):
    monkeypatch.setattr(joint, "MOST_SENTENCES", 2)
    searches, rows, step, started = JointSearches(1), [], Decoding.step, threading.Event()

    def counted(self, tokens, parents):
        started.set()
        while not rows and len(searches.queues[model.network].calls) < 2:
            threading.Event().wait(0.001)
        rows.append(len(tokens))
        return step(self, tokens, parents)

    monkeypatch.setattr(Decoding, "step", counted)
    with ThreadPoolExecutor(2, initializer=searches.join) as pool:
        long = pool.submit(search, model, TEXTS, beam=1)
        started.wait(PATIENCE)
        ((short,),) = pool.submit(search, model, ["A dog."], beam=1).result(PATIENCE)
        long.result(PATIENCE)
    steps = len(short.tokens) + 1
    assert rows[: steps + 2] == [2, *[3] * steps, 2]
    assert not searches.queues


def test_a_failure_reaches_its_caller_and_the_next_call_is_served(model):
    with callers(2) as pool:
        broken = pool.submit(beam_search, model, [[model.vocabulary.size + 1]] * 40)
        assert isinstance(broken.exception(PATIENCE), IndexError)
        assert pool.submit(search, model, TEXTS[:1]).result(PATIENCE) == search(model, TEXTS[:1])
