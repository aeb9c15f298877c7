"""The doubts that a given translation raises."""

from sightword.engines.protocol import Draft, Request
from sightword.pipeline.checks import doubts_of
from sightword.pipeline.checks.doubts import Attempt
from sightword.text.masked import Sentence


def attempt(text, draft, target="de", source="en", score=None, **request):
    return Attempt(Request(Sentence(text, (), ()), **request), Draft(draft, score), source, target)


def doubts(text, draft, target="de", kind=None, **request):
    return [doubt for doubt in doubts_of(attempt(text, draft, target, **request)) if kind in (None, doubt.kind)]


def kinds(text, draft, target="de", **request):
    return {doubt.kind for doubt in doubts(text, draft, target, **request)}
