"""From a sentence, its picture and the term base to the hints that an engine is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sightword.languages.tagging import verb_share
from sightword.results import Candidate, Choice
from sightword.terms.evidence import FITTING_KINDS, Weighing, can_be_shown, is_clearly_shown, weigh
from sightword.terms.gender import GenderSetting, is_only_person, shown_genders, written_gender
from sightword.terms.hints import Cause, Hint
from sightword.terms.lexicon import Lexicon
from sightword.terms.mentions import Mention, Option, find_mentions
from sightword.terms.places import MAY_BE_VERB
from sightword.text.masked import Sentence

# A model may find a rare word less likely than a common one by ten nats and more, whatever the sense.
SENSE_SCORE_WEIGHT = 5.0
# The model knows a word that is used this often, and in running text it often has a sense that no shop sells.
COMMON = float(np.log1p(6))
# An ambiguous word of a longer sentence gets no hint without evidence.
MOST_TRUST_TO_SUGGEST = 1.2


@dataclass
class Advice:
    """`likeness` is the term base's for the picture, if one was weighed."""

    mentions: list[Mention] = field(default_factory=list)
    hints: list[Hint] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    likeness: np.ndarray | None = None

    def sense_score(self, translation: str) -> float:
        """To add to a log-probability: above 0 for the likeliest senses, below it for others, 0 for unknown words."""
        score = 0.0
        for mention in filter(can_be_shown, self.mentions if self.likeness is not None else ()):
            weighing = weigh(mention, self.likeness)
            totals, present = np.array(weighing.totals), np.array([_is_in(o, translation) for o in weighing.options])
            if present.any() and not present.all():
                score += float(totals[present].max() - totals[~present].max())
        return SENSE_SCORE_WEIGHT * score


@dataclass(frozen=True)
class Advisor:
    lexicon: Lexicon | None
    target: str
    gender: GenderSetting = "picture"

    def mentions(self, sentence: Sentence) -> list[Mention]:
        """Glossary terms are left alone."""
        taken = [span for span, _ in sentence.terms]
        return find_mentions(sentence.text, self.lexicon, self.target, taken) if self.lexicon else []

    def needs_picture(self, text: str, mentions: Sequence[Mention]) -> bool:
        """Whether any picture could change a word."""
        if any(each.place == "product" or weigh(each, None).is_open for each in filter(can_be_shown, mentions)):
            return True
        roles = [mention for mention in mentions if _is_person(mention, weigh(mention, None))]
        return self.gender == "picture" and bool(roles) and is_only_person(text, roles[0], roles)

    def advise(self, sentence: Sentence, mentions: list[Mention], picture: np.ndarray | None = None) -> Advice:
        """`picture` is its SigLIP 2 vector."""
        likeness = self.lexicon.likeness(picture) if self.lexicon and picture is not None else None
        genders = shown_genders(self.lexicon, likeness) if self.lexicon and likeness is not None else {}
        found: list[tuple[int, Hint | None, Choice | None]] = []
        for (start, _), term in sentence.terms:
            hint = Hint(term.found, (term.noun,), term.plural, "glossary", firm=True)
            found.append((start, hint, Choice(term.found, hint.term, (), False, "glossary")))
        mentions = [mention for mention in mentions if not mention.is_guess or is_clearly_shown(mention, likeness)]
        weighed = [(mention, weigh(mention, likeness)) for mention in mentions]
        roles = [mention for mention, weighing in weighed if _is_person(mention, weighing)]
        for mention, weighing in weighed:
            option = weighing.options[weighing.best]
            gendered = self._gendered(sentence.text, mention, option, roles, genders) if mention in roles else None
            found.append((mention.start, *(gendered or _sensed(mention, weighing, likeness is not None))))
        found.sort(key=lambda each: each[0])
        return Advice(mentions, [hint for _, hint, _ in found if hint], [c for *_, c in found if c], likeness)

    def _gendered(
        self, text: str, role: Mention, option: Option, roles: Sequence[Mention], shown: dict[str, float]
    ) -> tuple[Hint, Choice] | None:
        cause: Cause
        scores = {}
        if len(option.nouns) < 2:
            return None
        if not option.plural and (gender := written_gender(text, role, roles)):
            cause, scores = "sentence", {gender: 1.0}
        elif self.gender in ("feminine", "masculine"):
            cause, scores = "setting", {self.gender[0]: 1.0}
        elif self.gender == "picture" and shown and is_only_person(text, role, roles):
            odds = {gender: np.exp(4 * value) for gender, value in shown.items()}
            cause, scores = "picture", {gender: float(value / sum(odds.values())) for gender, value in odds.items()}
        if not scores:
            return None
        nouns = dict(zip("mf", option.nouns, strict=False))
        ranked = sorted(nouns, key=lambda gender: -scores.get(gender, 0))
        candidates = tuple(
            Candidate(name, nouns[each].with_article(option.plural), round(scores.get(each, 0), 4))
            for each in ranked
            for name in ["a woman" if each == "f" else "a man"]
        )
        # The model writes a masculine unasked, and may have a better word for it.
        hint = Hint(role.text, (nouns[ranked[0]],), option.plural, cause, firm=cause != "sentence" or ranked[0] == "f")
        return hint, Choice(role.text, hint.term, candidates, cause == "picture" and ranked[0] == "f", cause)


def _is_person(mention: Mention, weighing: Weighing) -> bool:
    return mention.place in ("noun", "product") and weighing.options[weighing.best].sense.kind == "role"


def _sensed(mention: Mention, weighing: Weighing, has_picture: bool) -> tuple[Hint | None, Choice | None]:
    best = weighing.best
    option = weighing.options[best]
    is_supported = (mention.is_ambiguous or can_be_shown(mention)) and weighing.is_supported
    changed = is_supported and option.word != weighing.options[weighing.best_without_picture].word
    cause: Cause = "term base"
    if is_supported:
        cause = "picture" if changed or weighing.picture[best] > weighing.cues[best] else "sentence"
    hint = None
    if (is_supported and mention.place != "modifier") or _is_worth_suggesting(mention, weighing):
        firm = (is_supported and has_picture and can_be_shown(mention)) or _is_sure(mention, option)
        hint = Hint(mention.text, option.nouns, option.plural, cause, firm)
    if not can_be_shown(mention) or not (has_picture or (hint and mention.is_ambiguous)):
        return hint, None
    return hint, Choice(mention.text, option.word if hint else None, _candidates(weighing), changed, cause)


def _is_sure(mention: Mention, option: Option) -> bool:
    """A listing's rare product with one sense, which the model would garble if left free, or a lone label."""
    kind, is_rare = option.sense.kind, mention.commonness < COMMON and not mention.is_ambiguous
    if mention.is_alone:
        if not option.plural and kind != "phrase" and mention.text.isalpha() and verb_share(mention.text) > MAY_BE_VERB:
            return kind in ("colour", "quality", "material")  # A button may mean the verb.
        return kind != "role" and (option.plural or kind not in ("thing", "part", "scene") or is_rare)
    return mention.place == "product" and kind in ("thing", "part") and is_rare


def _is_worth_suggesting(mention: Mention, weighing: Weighing) -> bool:
    """Whether the likeliest sense is likely enough, and news to the model."""
    kind = weighing.options[weighing.best].sense.kind
    if mention.is_ambiguous and mention.place == "modifier" and kind not in FITTING_KINDS["modifier"]:
        return mention.in_listing and weighing.is_supported
    if mention.place == "heading" and kind == "scene" and mention.commonness >= COMMON:
        return False  # A shop's "Home" and "Men" are not a photo's.
    if mention.in_listing or mention.place in ("country", "colour"):
        is_plain = mention.commonness >= COMMON and kind in ("colour", "quality") and not mention.is_ambiguous
        return mention.is_alone or not is_plain
    if mention.is_ambiguous and mention.place == "noun":
        return weighing.trust < MOST_TRUST_TO_SUGGEST
    return mention.commonness < COMMON and kind != "place"


def _candidates(weighing: Weighing) -> tuple[Candidate, ...]:
    """Senses that share a word are one candidate."""
    merged: dict[str, Candidate] = {}
    for option, chance in sorted(zip(weighing.options, weighing.probabilities, strict=True), key=lambda pair: -pair[1]):
        known = merged.get(option.word, Candidate(option.sense.description or option.sense.kind, option.word, 0))
        merged[option.word] = Candidate(known.sense, option.word, round(known.score + chance, 4))
    first, *others = merged.values()
    return (first, *sorted(others, key=lambda candidate: -candidate.score))


def _is_in(option: Option, translation: str) -> bool:
    return any(noun.is_in(translation, option.plural) for noun in option.nouns)
