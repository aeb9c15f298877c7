"""From a sentence, its picture and the term base to the hints that an engine is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sightword.results import Candidate, Choice
from sightword.terms.evidence import FITTING_KINDS, Weighing, can_be_shown, is_clearly_shown, weigh
from sightword.terms.gender import GenderSetting, roles_among, shown_genders, written_gender
from sightword.terms.hints import Cause, Hint
from sightword.terms.lexicon import Lexicon
from sightword.terms.mentions import Mention, Option, find_mentions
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
            present = np.array([_is_exactly_in(option, translation) for option in weighing.options])
            if present.any() and not present.all():
                score += float(weighing.totals[present].max() - weighing.totals[~present].max())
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
        shown = filter(can_be_shown, mentions)
        is_open = any(mention.place == "product" or weigh(mention, None).is_open for mention in shown)
        return is_open or self._pictured_role(text, mentions) is not None

    def advise(self, sentence: Sentence, mentions: list[Mention], picture: np.ndarray | None = None) -> Advice:
        """`picture` is its SigLIP 2 vector."""
        likeness = self.lexicon.likeness(picture) if self.lexicon and picture is not None else None
        found: list[tuple[int, Hint | None, Choice | None]] = []
        for (start, _), term in sentence.terms:
            hint = Hint(term.found, (term.noun,), term.plural, "glossary", firm=True)
            found.append((start, hint, Choice(term.found, hint.term, (), False, "glossary")))
        mentions = [mention for mention in mentions if not mention.is_guess or is_clearly_shown(mention, likeness)]
        for mention in mentions:
            weighing = weigh(mention, likeness)
            option = weighing.options[weighing.best]
            gendered = self._gendered(sentence.text, mention, option, mentions, likeness)
            found.append((mention.start, *(gendered or _sensed(mention, weighing, likeness is not None))))
        found.sort(key=lambda each: each[0])
        return Advice(mentions, [hint for _, hint, _ in found if hint], [c for *_, c in found if c], likeness)

    def _pictured_role(self, text: str, mentions: Sequence[Mention]) -> Mention | None:
        """The sentence's one person, if only the picture can give their gender."""
        roles = roles_among(mentions)
        if self.gender != "picture" or len(roles) != 1 or roles[0].options[0].plural:
            return None
        return roles[0] if written_gender(text, roles[0]) is None else None

    def _gendered(
        self, text: str, role: Mention, option: Option, mentions: Sequence[Mention], likeness: np.ndarray | None
    ) -> tuple[Hint, Choice] | None:
        cause: Cause
        roles, scores = roles_among(mentions), {}
        if option.sense.kind != "role" or role not in roles or len(option.nouns) < 2:
            return None
        if len(roles) == 1 and not option.plural and (gender := written_gender(text, role)):
            cause, scores = "sentence", {gender: 1.0}
        elif self.gender in ("feminine", "masculine"):
            cause, scores = "setting", {self.gender[0]: 1.0}
        elif self.lexicon and likeness is not None and role is self._pictured_role(text, mentions):
            odds = {gender: np.exp(4 * value) for gender, value in shown_genders(self.lexicon, likeness).items()}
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
        # A pronoun may be another person's, which the model can tell better.
        hint = Hint(role.text, (nouns[ranked[0]],), option.plural, cause, firm=cause != "sentence")
        return hint, Choice(role.text, hint.term, candidates, cause == "picture" and ranked[0] == "f", cause)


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
    if mention.place != "product":
        return False
    if option.sense.kind in ("thing", "part"):
        return mention.commonness < COMMON and not mention.is_ambiguous
    return mention.is_alone and option.sense.kind in ("noun", "colour", "quality", "material", "phrase")


def _is_worth_suggesting(mention: Mention, weighing: Weighing) -> bool:
    """Whether the likeliest sense is likely enough, and news to the model."""
    kind = weighing.options[weighing.best].sense.kind
    if mention.is_ambiguous and mention.place == "modifier" and kind not in FITTING_KINDS["modifier"]:
        return mention.in_listing and weighing.is_supported
    if mention.in_listing or mention.place == "country":
        is_plain = mention.commonness >= COMMON and kind in ("colour", "quality") and not mention.is_ambiguous
        return mention.is_alone or not is_plain
    if mention.is_ambiguous and mention.place == "noun":
        return weighing.trust < MOST_TRUST_TO_SUGGEST
    return mention.commonness < COMMON and kind != "place"


def _candidates(weighing: Weighing) -> tuple[Candidate, ...]:
    """Senses that share a word are one candidate."""
    merged: dict[str, Candidate] = {}
    for at in np.argsort(-weighing.totals, kind="stable"):
        option = weighing.options[at]
        known = merged.get(option.word, Candidate(option.sense.description or option.sense.kind, option.word, 0))
        merged[option.word] = Candidate(
            known.sense, option.word, round(known.score + weighing.probabilities[at].item(), 4)
        )
    first, *others = merged.values()
    return (first, *sorted(others, key=lambda candidate: -candidate.score))


def _is_exactly_in(option: Option, translation: str) -> bool:
    return any(noun.is_in(translation, option.plural) for noun in option.nouns)
