"""English wh-questions about a caption, each answered by a span of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sightword.languages.tagging import Word, tag
from sightword.training.questions import english_words as vocabulary
from sightword.training.questions.clauses import BASE, Attachment, Clause, Predicate, parse


@dataclass(frozen=True)
class Candidate:
    """`answer` counts words. `question` is None where the sentence with a gap must serve.

    `plain` is the question for a translator, where that differs: T5 turns "What is he riding?" and
    "What does she play with?" word for word, and manages "What does he ride?" and "With what ...?".
    """

    kind: str
    answer: range
    question: str | None = None
    plain: str | None = None
    verb: int | None = None  # the word that the question repeats as its verb

    @property
    def to_translate(self) -> str:
        return self.plain or self.question or ""


def wh_questions(text: str) -> list[Candidate]:
    clause = parse(tag(text))
    return list(_Asker(text, clause).candidates()) if clause else []


def word_level_questions(text: str) -> list[Candidate]:
    """Questions that one noun, colour or number answers, as in Multi30K-VQA."""
    if not (clause := parse(tag(text))):
        return []
    candidates = []
    for one in _Asker(text, clause).candidates():
        if one.kind != "action" and (phrase := BASE.search(clause.letters, one.answer.start, one.answer.stop)):
            nouns = range(phrase.start(), one.answer.stop)
            head = (nouns if one.kind == "place" else clause.first_phrase(nouns))[-1]  # "in front of a house"
            candidates.append(Candidate(one.kind, range(head, head + 1), one.question, one.plain, one.verb))
    for found in re.finditer(r"(?<![KC,])(?P<word>[K#])[AK]*?(?P<noun>N+)", clause.letters):
        noun = clause.words[found.start("noun") : found.end("noun")]
        name = " ".join(word.text.lower() for word in noun)
        is_plural = noun[-1].plural or name in vocabulary.UNMARKED_PLURALS
        answer = range(*found.span("word"))
        if found["word"] == "K":
            candidates.append(Candidate("colour", answer, f"What color {'are' if is_plural else 'is'} the {name}?"))
        elif is_plural:
            candidates.append(Candidate("number", answer, f"How many {name} are there?"))
    return candidates


def _base_form(verb: Word) -> str:
    """The tagger's lemma, unless that is of the wrong word, as "sky" is for "skis"."""
    text = verb.text.lower()
    return text[:-1] if text.endswith("is") else verb.lemma


def _is_in(word: Word, members: frozenset[str]) -> bool:
    return word.lemma in members or word.text.lower() in members


class _Asker:
    def __init__(self, text: str, clause: Clause) -> None:
        self.text, self.clause = text, clause
        head = clause.head(clause.subject)
        self.is_person, self.is_animal = _is_in(head, vocabulary.PEOPLE), _is_in(head, vocabulary.ANIMALS)
        self.is_joined = "C" in clause.letters[clause.first_phrase(clause.subject).stop : clause.subject.stop]
        is_plural = self.is_joined or head.plural or head.text.lower() in vocabulary.UNMARKED_PLURALS
        self.be, self.do = ("are", "do") if is_plural else ("is", "does")
        self.subject = self._definite_subject()

    def candidates(self) -> Iterator[Candidate]:
        for modifier in self.clause.modifiers:
            yield from self._about_modifier(modifier)
        for predicate in self.clause.predicates:
            if predicate.is_complete:
                yield from self._about_predicate(predicate)
            if predicate.infinitive and predicate.verb:
                yield from self._about_infinitive(predicate)
        if self.clause.letters[self.clause.subject.start] != "M":
            question = "Who is in the photo?" if self.is_person else "What does the photo show?"
            yield Candidate("subject", self.clause.subject, question)

    def _about_modifier(self, modifier: Attachment) -> Iterator[Candidate]:
        # Past another person or animal, a phrase is no longer about the subject.
        words = self.clause.words[self.clause.subject.stop : modifier.phrase.stop]
        if any(_is_in(word, vocabulary.BEINGS) for word in words):
            return
        link = self._quote(modifier.link).lower()
        is_worn = self.clause.letters[modifier.link.start] == "W" or (link == "in" and self._is_worn(modifier))
        if is_worn and not self.is_joined:
            yield self._clothing(modifier.phrase)
        # In "a dog with a toy in its mouth", the place is the toy's.
        elif self._is_place(modifier) and not is_worn and "with" not in [word.lemma for word in words]:
            yield Candidate("place", modifier.span, f"Where {self.be} {self.subject}?")

    def _about_predicate(self, predicate: Predicate) -> Iterator[Candidate]:
        for attachment in predicate.attachments[:2]:
            yield from self._about_attachment(predicate, attachment)
        if not predicate.verb or self.clause.letters[predicate.verb.start] == "E":
            return
        verb = self.clause.words[predicate.verb.start]
        first = predicate.attachments[0] if predicate.attachments else None
        stop = predicate.object.stop if predicate.object or not first else first.span.stop
        if verb.lemma == "wear":
            if predicate.object:
                yield self._clothing(predicate.object)
            return
        if verb.lemma == "have":
            if predicate.object and not predicate.attachments:
                yield from self._about_object(predicate)
            return
        if self.is_person or self.is_animal:
            yield Candidate("action", range(predicate.verb.start, stop), self._what_doing(predicate, stop))
        if predicate.object and verb.lemma not in vocabulary.INCOMPLETE_VERBS:
            yield from self._about_object(predicate)
        if self.is_person and predicate is self.clause.predicates[0]:
            yield from self._about_doer(predicate, stop)

    def _about_infinitive(self, predicate: Predicate) -> Iterator[Candidate]:
        verb, span = self.clause.words[predicate.verb.start].lemma, predicate.infinitive
        if verb in vocabulary.VERBS_OF_INTENT and span.start == predicate.verb.stop:
            yield Candidate("action", span[1:], *self._ask("What", predicate, span.start, ending="to do"))
        elif verb in vocabulary.MOTION_VERBS - {"go", "look"} and all(map(self._is_place, predicate.attachments)):
            yield Candidate("action", span, *self._ask("Why", predicate, span.start))

    def _about_object(self, predicate: Predicate) -> Iterator[Candidate]:
        if self.clause.letters[predicate.object.start] != "M":
            wh_word = self._what(predicate.object)
            yield Candidate("phrase", predicate.object, *self._ask(wh_word, predicate, predicate.verb.stop))

    def _about_doer(self, predicate: Predicate, stop: int) -> Iterator[Candidate]:
        clause, verb = self.clause, predicate.verb.start
        if clause.letters[clause.subject.start] == "M":
            return
        answer = range(clause.subject.start, (clause.modifiers[0].span if clause.modifiers else clause.subject).stop)
        if clause.letters[verb] == "G":
            yield Candidate("person", answer, f"Who is {self._quote(range(verb, stop))}?", verb=verb)
        elif clause.words[verb].text.endswith("s"):
            yield Candidate("person", answer, f"Who {self._quote(range(verb, stop))}?", verb=verb)

    def _about_attachment(self, predicate: Predicate, attachment: Attachment) -> Iterator[Candidate]:
        clause, first, span = self.clause, predicate.attachments[0], attachment.span
        link, verb = self._quote(attachment.link).lower(), clause.words[predicate.verb.start].lemma
        names_time = link in ("at", "on", "in") and _is_in(clause.head(attachment.phrase), vocabulary.TIMES)
        belongs_to_verb = attachment is first and verb in vocabulary.PREPOSITIONAL_VERBS.get(link.split()[-1], ())
        if link == "during" or names_time:
            yield Candidate("time", span, *self._ask("When", predicate, span.start))
        elif belongs_to_verb or (link == "by" and clause.letters[predicate.verb.start] == "E"):
            if not predicate.object and clause.letters[attachment.phrase.start] != "M":
                wh_word = self._what(attachment.phrase)
                question = self._ask(wh_word, predicate, span.start, ending=link)[0]
                opening = f"{link.capitalize()} {'whom' if wh_word == 'Who' else 'what'}"
                yield Candidate("phrase", span, question, *self._ask(opening, predicate, span.start)[1:])
        elif verb not in ("wear", "have") and self._is_place(attachment) and self._is_place(first):
            yield Candidate("place", span, *self._ask("Where", predicate, span.start))

    def _clothing(self, answer: range) -> Candidate:
        question, plain = f"What {self.be} {self.subject} wearing?", f"What {self.do} {self.subject} wear?"
        return Candidate("clothing", answer, question, plain)

    def _what_doing(self, predicate: Predicate, answer_stop: int) -> str:
        """ "What is the dog doing on the beach?": a place left out of the answer narrows the question."""
        after = next((one for one in predicate.attachments if one.link.start == answer_stop), None)
        answer = self.clause.words[predicate.verb.start : answer_stop]
        if any(_is_in(word, vocabulary.BEINGS | {"with"}) for word in answer):
            after = None  # The place may be the other person's or thing's.
        is_setting = after and self._is_place(after) and self._quote(after.link) in ("in", "on", "at", "near")
        setting = f" {self._quote(after.span)}" if after and is_setting else ""
        return f"What {self.be} {self.subject} doing{setting}?"

    def _ask(self, opening: str, predicate: Predicate, stop: int, ending: str = "") -> tuple[str, str, int | None]:
        """The clause up to word `stop` as a question: in its own tense and in the simple present, and its verb."""
        start = predicate.verb.start
        verb, letter = self.clause.words[start], self.clause.letters[start]
        with_be = [self.be, self.subject, self._quote(range(start, stop))]
        with_do = [self.do, self.subject, _base_form(verb), self._quote(range(start + 1, stop))]
        own = with_do if letter in "VH" else with_be
        simple = with_do if letter == "G" and verb.tag == "VERB" else own
        question, plain = (" ".join(filter(None, [opening, *parts, ending])) + "?" for parts in (own, simple))
        return question, plain, start if predicate.verb else None

    def _definite_subject(self) -> str:
        """ "A group of young men" -> "the young men" """
        clause = self.clause
        span = clause.subject if self.is_joined else clause.first_phrase(clause.subject)
        is_name = clause.head(span).tag == "PROPN"
        words = []
        for index in span:
            word, letter = clause.words[index], clause.letters[index]
            opens = index == span.start or (self.is_joined and clause.letters[index - 1] == "C" and letter in "D#")
            if opens and letter != "M" and not is_name and word.lemma not in ("his", "her", "their"):
                words.append("the")
            if (letter == "D" or word.lemma == "one") and words[-1:] == ["the"]:
                continue
            words.append(word.text.lower() if index == 0 and word.tag != "PROPN" else word.text)
        return " ".join(words).replace(" ,", ",").replace(" '", "'").replace(" ’", "’")

    def _what(self, span: range) -> str:
        return "Who" if _is_in(self.clause.head(span), vocabulary.PEOPLE) else "What"

    def _is_worn(self, attachment: Attachment) -> bool:
        head = self.clause.head(attachment.phrase)
        is_on_top = self._quote(attachment.link) != "in" and head.lemma == "top"
        is_compound = head.lemma.endswith(("suit", "shirt", "coat", "wear"))
        return (is_compound or _is_in(head, vocabulary.CLOTHES | vocabulary.COLOURS)) and not is_on_top

    def _is_place(self, attachment: Attachment) -> bool:
        link = self.clause.words[attachment.link.start].text.lower()
        head = self.clause.head(attachment.phrase)
        is_manner = _is_in(head, vocabulary.NOT_PLACES | vocabulary.TIMES) or self._is_worn(attachment)
        return link in vocabulary.PLACE_PREPOSITIONS and not is_manner

    def _quote(self, span: range) -> str:
        words = self.clause.words
        return self.text[words[span.start].start : words[span[-1]].end] if span else ""
