"""The one retry loop: a doubt leads to the next means, and a doubt that outlasts them all is for a person."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sightword.engines.protocol import Draft, Effort, Engine, Request
from sightword.pipeline.checks import doubts_of
from sightword.pipeline.checks.doubts import SERIOUS, Attempt, Doubt
from sightword.terms.hints import within
from sightword.text.ends import with_same_ends
from sightword.text.faults import shorter_parts, without_loops

DRAFTS_TO_CHECK = 4

# The requests that together make another try, each with the gap after it. None of them means no try.
Parts = list[tuple[Request, str]]


@dataclass(frozen=True)
class Outcome:
    """The best try so far. `text` has the markers of the sentence's spans."""

    text: str
    doubts: list[Doubt]
    attempts: list[Attempt]
    saw_picture: bool = False

    @property
    def weight(self) -> float:
        return sum(doubt.weight for doubt in self.doubts)

    def has(self, *kinds: str) -> bool:
        return any(doubt.kind in kinds for doubt in self.doubts)


class Means(NamedTuple):
    """An engine takes up a sentence that has `least_doubt`. Of two sound drafts a stronger engine's is kept."""

    engine: Engine
    effort: Effort
    revise: Callable[[Request, Outcome], Parts]
    least_doubt: float = 0.0
    is_stronger: bool = False


def as_it_is(request: Request, _: Outcome) -> Parts:
    return [(request, "")]


def with_constraints(request: Request, outcome: Outcome) -> Parts:
    """A span that the model has damaged is hidden from it, and the words that raised a doubt are barred."""
    barred = tuple(word for doubt in outcome.doubts for word in doubt.barred)
    if not barred and not outcome.has("span", "hint"):
        return []
    sentence = request.sentence.hiding(request.sentence.damaged(outcome.attempts[0].draft.text))
    return [(request._replace(sentence=sentence, barred=barred), "")]


def with_all_hidden(request: Request, outcome: Outcome) -> Parts:
    """Every span and glossary term becomes a placeholder, which any model can copy, though not inflect."""
    sentence = request.sentence.hiding(request.sentence.numbers)
    if sentence == request.sentence or not outcome.has("span", "hint"):
        return []
    return [(request._replace(sentence=sentence, hints=within(sentence.text, request.hints)), "")]


def in_parts(request: Request, outcome: Outcome) -> Parts:
    parts = shorter_parts(request.sentence) if outcome.has("omission", "invention", "loop") else []
    return [(request._replace(sentence=part, hints=within(part.text, request.hints)), gap) for part, gap in parts]


def with_faults(request: Request, outcome: Outcome) -> Parts:
    """An engine that reads instructions is told what was wrong. A slight doubt is not worth paying for again."""
    if outcome.weight < SERIOUS:
        return []
    sentence = request.sentence.hiding(request.sentence.damaged(outcome.attempts[0].draft.text))
    return [(request._replace(sentence=sentence, faults=tuple(doubt.reason for doubt in outcome.doubts)), "")]


def native_means(engine: Engine) -> list[Means]:
    return [
        Means(engine, Effort.QUICK, as_it_is),
        Means(engine, Effort.FULL, as_it_is),
        Means(engine, Effort.CONSTRAINED, with_constraints),
        Means(engine, Effort.CONSTRAINED, with_all_hidden),
        Means(engine, Effort.FULL, in_parts),
    ]


def llm_means(engine: Engine) -> list[Means]:
    return [
        Means(engine, Effort.QUICK, as_it_is, is_stronger=True),
        Means(engine, Effort.FULL, with_faults, is_stronger=True),
    ]


def translate_checked(
    requests: Sequence[Request],
    means: Sequence[Means],
    source: str,
    target: str,
    is_unsure: Callable[[int, Outcome], bool] = lambda row, outcome: False,
) -> list[Outcome]:
    """A sentence costs one search if its first draft raises no doubt, and never more than one for each means.

    An engine builds on its own drafts. A stronger one also gets the rows that pass the checks but are `is_unsure`.
    """
    best = [_untranslated(request, source, target) for request in requests]
    own: dict[int, Outcome] = {}
    for step, (engine, effort, revise, least_doubt, is_stronger) in enumerate(means):
        if not step or engine is not means[step - 1].engine:
            own = {
                row: _untranslated(requests[row], source, target)
                for row, outcome in enumerate(best)
                if (outcome.doubts and outcome.weight >= least_doubt) or (is_stronger and is_unsure(row, outcome))
            }
        tries = {row: revise(requests[row], outcome) for row, outcome in own.items() if outcome.doubts}
        asked = [request for parts in tries.values() for request, _ in parts]
        found = iter(engine.translate(asked, effort, 1 if effort is Effort.QUICK else DRAFTS_TO_CHECK))
        for row, parts in tries.items():
            drafts = [_least_doubted(request, next(found), source, target) for request, _ in parts]
            if parts and (outcome := _joined(drafts, [gap for _, gap in parts])).weight < own[row].weight:
                own[row] = replace(outcome, saw_picture=engine.sees and requests[row].picture is not None)
                if outcome.weight < best[row].weight or (is_stronger and outcome.weight == best[row].weight):
                    best[row] = own[row]
    return best


def sound_alternatives(outcomes: Sequence[Outcome], engine: Engine, count: int) -> list[list[str]]:
    """From a wider search of their own, so that asking for them does not change the best."""
    whole = [outcome.attempts[0] for outcome in outcomes if len(outcome.attempts) == 1]
    found = zip(whole, engine.translate([attempt.request for attempt in whole], Effort.FULL, count + 1), strict=True)

    def others(outcome: Outcome) -> list[str]:
        attempt, drafts = next(found)
        checked = (_checked(attempt._replace(draft=draft)) for draft in drafts)
        texts = (other.text for other in checked if other.weight <= outcome.weight and not other.has("span"))
        return [text for text in dict.fromkeys(texts) if text != outcome.text][:count]

    return [others(outcome) if len(outcome.attempts) == 1 else [] for outcome in outcomes]


def _least_doubted(request: Request, drafts: Sequence[Draft], source: str, target: str) -> Outcome:
    best = _untranslated(request, source, target)
    for draft in (draft for draft in drafts if draft.text.strip()):
        best = min(best, _checked(Attempt(request, draft, source, target)), key=lambda outcome: outcome.weight)
        if not best.doubts:
            break
    return best


def _checked(attempt: Attempt) -> Outcome:
    sentence, outcome = attempt.request.sentence, Outcome("", doubts_of(attempt), [attempt])
    written = without_loops(attempt.draft.text) if outcome.has("loop") else attempt.draft.text
    return replace(
        outcome, text=with_same_ends(sentence.restore(written.replace("\n", " ")), sentence.masked, attempt.target)
    )


def _untranslated(request: Request, source: str, target: str) -> Outcome:
    """What stands until an engine has answered."""
    attempt = Attempt(request, Draft(request.sentence.text), source, target)
    return Outcome(request.sentence.masked, [Doubt("untranslated", "The text was not translated.", 1000)], [attempt])


def _joined(parts: Sequence[Outcome], gaps: Sequence[str]) -> Outcome:
    text = "".join(part.text + gap for part, gap in zip(parts, gaps, strict=True))
    doubts = list(dict.fromkeys(doubt for part in parts for doubt in part.doubts))
    return Outcome(text, doubts, [attempt for part in parts for attempt in part.attempts])
