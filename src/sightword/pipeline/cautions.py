"""Reasons to read a translation that no further search could remove."""

from collections.abc import Callable, Iterable, Iterator

from sightword.languages.en import phrases
from sightword.languages.tagging import usual_tag
from sightword.pipeline.checks.content import sides
from sightword.pipeline.checks.dictionary import content_words, find_dictionary
from sightword.pipeline.checks.doubts import SERIOUS, SLIGHT, Doubt
from sightword.pipeline.checks.language import left_in_english
from sightword.pipeline.checks.patterns import quoted
from sightword.pipeline.retrying import Outcome
from sightword.terms.advice import Advice
from sightword.terms.evidence import weigh
from sightword.terms.mentions import Mention
from sightword.text.casing import is_title

CLOSE_SECOND = 0.3  # of the best sense's score
MANY_SENSES = 5
# In deviations, as `Lexicon.likeness` gives them.
NOT_SHOWN, CLEARLY_SHOWN, RIVAL_LEAD = 2.0, 4.0, 0.3
# A draft's mean log-probability. A lower one adds to the doubt, so that rows can be ranked by it.
LOW_CONFIDENCE = -0.22
# A word that good translations seldom lack, and the share of the sentence's surprise that is then unexplained.
DEPENDABLE_WORD, UNEXPLAINED_SHARE = 2.5, 0.2

Caution = Callable[[Advice, Outcome], Iterable[Doubt]]


def unknown_product(advice: Advice, outcome: Outcome) -> Iterator[Doubt]:
    """A title that has a picture or some known term is taken for a listing, and so is one of unknown words."""
    attempt = outcome.attempts[0]
    text, dictionary = attempt.request.sentence.text, find_dictionary(attempt.source, attempt.target)
    if not dictionary or _product(advice) or not all(mention.in_listing for mention in advice.mentions):
        return
    head = _head_noun(text)
    if not head or text.endswith((".", "!", "?", "…")) or f"{head}:" in text or dictionary.terms(head.lower()):
        return
    names = [*(mention.text for mention in advice.mentions), *(hint.words for hint in attempt.request.hints)]
    is_news = not dictionary.translations(head.lower()) or (is_title(text) and _describes_goods(advice))
    if is_news and not any(head in name for name in names) and usual_tag(head.lower(), "en") in ("NOUN", "PROPN", None):
        yield Doubt("product", f"“{head}” is not in the term base, so its translation is a guess.", SLIGHT)


def close_senses(advice: Advice, _: Outcome) -> Iterator[Doubt]:
    product = _product(advice)
    for choice in advice.choices:
        if choice.chosen and len(choice.candidates) > 1:
            first, second, *_rest = choice.candidates
            is_product = product is not None and choice.word == product.text and not product.is_alone
            is_blind_guess = is_product and choice.cause == "term base" and len(choice.candidates) >= MANY_SENSES
            if is_blind_guess or second.score > CLOSE_SECOND * first.score:
                reason = f"“{choice.word}” could be “{first.translation}” or “{second.translation}”."
                yield Doubt("sense", reason, SLIGHT)


def passed_over_term(advice: Advice, outcome: Outcome) -> Iterator[Doubt]:
    product, drafts = _product(advice), [attempt.draft.text for attempt in outcome.attempts]
    written = " ".join([*drafts, *(draft.replace("-", "") for draft in drafts)])  # A compound may have a hyphen.
    for hint in advice.hints:
        is_suggested = product and hint.words == product.text and not hint.firm
        if is_suggested and not any(noun.is_traceable_in(written) for noun in hint.nouns):
            yield Doubt("term", f"“{hint.words}” is usually “{hint.term}”, which the translation lacks.", 2 * SLIGHT)


def contradicting_picture(advice: Advice, _: Outcome) -> Iterator[Doubt]:
    """The picture shows another sense of the product better, or is clear and shows none: it may be another row's."""
    product, likeness = _product(advice), advice.likeness
    if product is None or likeness is None:
        return
    weighing = weigh(product, likeness)
    chosen = weighing.options[weighing.best]
    pictured = [option for option in (*product.options, *product.narrower) if option.sense.description]
    if not (best := max(pictured, key=lambda option: likeness[option.row], default=None)):
        return
    alike = (option for option in pictured if option.nouns[0].is_kind_of(chosen.nouns[0]))
    own = max((likeness[option.row] for option in alike), default=0)
    if likeness[best.row] > max(NOT_SHOWN, own + RIVAL_LEAD):
        yield Doubt("picture", f"The picture looks more like “{best.word}” than “{chosen.word}”.", 2 * SLIGHT)
    elif chosen.sense.description and own < NOT_SHOWN and likeness.max() > CLEARLY_SHOWN:
        yield Doubt("picture", f"The picture does not seem to show “{product.text}”.", 2 * SLIGHT)


def unexpected_words(advice: Advice, outcome: Outcome) -> Iterator[Doubt]:
    """Too often a synonym or a name to be worth another search."""
    if outcome.has("invention", "omission", "language", "untranslated"):
        return
    product = _product(advice)
    for attempt in outcome.attempts:
        ours, theirs = sides(attempt)
        shares_nothing = bool(theirs) and not any(link.is_found for link in theirs)
        lost = [link.word for link in ours.lost if link.weight >= DEPENDABLE_WORD or shares_nothing]
        if lost and ours.lost_share >= UNEXPLAINED_SHARE:
            yield Doubt("word", f"No usual translation of {quoted(lost)} is there.", SLIGHT)
        # A name opens a title, and words with a capital may be one anywhere else in a sentence.
        left, text = left_in_english(attempt), attempt.request.sentence.text
        after_name = text[product.start :] if product else ""
        if left := [word for word in left if word.islower() or word in after_name]:
            yield Doubt("language", f"Perhaps left in English: {quoted(left)}.", SLIGHT)


def low_confidence(_: Advice, outcome: Outcome) -> Iterator[Doubt]:
    score = min((attempt.draft.score for attempt in outcome.attempts if attempt.draft.score is not None), default=0)
    if score < LOW_CONFIDENCE:
        yield Doubt("confidence", "The model is unsure of this translation.", min(SERIOUS, score / LOW_CONFIDENCE))


def _product(advice: Advice) -> Mention | None:
    return next((mention for mention in advice.mentions if mention.place == "product"), None)


def _describes_goods(advice: Advice) -> bool:
    kinds = {option.sense.kind for mention in advice.mentions for option in mention.options}
    return not kinds.isdisjoint(("thing", "material", "colour"))


def _head_noun(text: str) -> str | None:
    """The last word of a listing's name, unless that is a code."""
    words = content_words(phrases.ENDS_NAME.split(text, maxsplit=1)[0], "en")
    *_, head = None, *(word for word in words if not phrases.is_grouping(word.lower()))
    return head if head and not head.isupper() else None


CAUTIONS: tuple[Caution, ...] = (
    unknown_product,
    close_senses,
    passed_over_term,
    contradicting_picture,
    unexpected_words,
    low_confidence,
)
