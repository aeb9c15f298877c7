"""How a draft addresses people: du or Sie, tu or vous, and their titles."""

from collections.abc import Iterator

from sightword.pipeline.checks.doubts import SERIOUS, Attempt, Doubt
from sightword.pipeline.checks.patterns import WORD, first, meaning, plain, quoted, whole


def wrong_formality(attempt: Attempt) -> Iterator[Doubt]:
    request, source, target = attempt.request, meaning(attempt.source), meaning(attempt.target)
    if not hasattr(target, "FORMAL") or not hasattr(source, "READER"):
        return
    text, draft = request.sentence.text, plain(attempt.draft.text)
    matches = list(whole(target.FORMAL if request.informal else target.INFORMAL).finditer(draft))
    if request.informal and matches:
        # Several readers are "vous" anyway, and a first word may be about someone else: "Sie ist", "Ihre Kinder".
        is_about_reader = first(source.READER, text) and not first(source.OTHERS, text)
        is_unclear = not is_about_reader and first(target.FORMAL, draft.lower()) is None
        matches = [m for m in matches if not (is_unclear and _opens_sentence(draft[: m.start()]))]
        matches = [] if first(source.READERS, text) else matches
    copied = WORD.findall(text) if matches else []
    if words := [match[0] for match in matches if match[0] not in copied]:
        form, wanted = ("formal", "informal") if request.informal else ("informal", "formal")
        yield Doubt("formality", f"{quoted(words)} is {form}, and the text should be {wanted}.", SERIOUS, tuple(words))


def lost_titles(attempt: Attempt) -> Iterator[Doubt]:
    source, target = meaning(attempt.source), meaning(attempt.target)
    for name, pattern in source.TITLES.items() if source and target else ():
        title = first(rf"(?:{pattern})(?=\.? (?-i:[A-Z⟦]))", attempt.request.sentence.text)
        if title and not first(target.TITLES[name], attempt.draft.text):
            yield Doubt("title", f"The title “{title}” is missing or changed.", SERIOUS)


def _opens_sentence(before: str) -> bool:
    return not before.strip() or not (before.rstrip()[-1].isalnum() or before.rstrip()[-1] == ",")
