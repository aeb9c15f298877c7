import numpy as np
import pytest

from sightword.terms.advice import Advisor
from sightword.terms.lexicon import find_lexicon
from sightword.text.masked import Sentence


@pytest.fixture(scope="session")
def advise():
    """The shipped term base. A picture here is the description of the sense that it shows."""
    lexicon = find_lexicon("en", "de")
    vector_of = {sense.description: vector for sense, vector in zip(lexicon.senses, lexicon.vectors, strict=True)}

    def advise(text, shown=None, target="de", **settings):
        advisor, sentence = Advisor(lexicon, target, **settings), Sentence(text, (), ())
        picture = None if shown is None else np.mean([vector_of[each] for each in shown.split(" + ")], axis=0)
        return advisor.advise(sentence, advisor.mentions(sentence), picture)

    return advise
