"""One sentence's share of the search, under constraints.

Writing a word that the model did not want costs many nats, so hypotheses compete only within a bank of those
that have come equally far. The word then lands where it costs least, which is where its rival would have stood.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from torch import Tensor

from sightword.model.subwords import Vocabulary
from sightword.search.constraints import Constraints, Tracker, word_continuations
from sightword.search.frontier import Branch, Frontier, Hypothesis, Settings

# Wider than without constraints: the article that suits the required word may be far behind until it comes.
MARGIN = 7.0
# Under a mean log-probability, more words would dilute the cost of the required one; under a plain sum the search
# would leave words out. So hypotheses rank by their sum, less this for each word that they have fewer, or more,
# than the model writes when left alone.
MISSING_WORD = 3.0
EXTRA_WORD = 1.0
SMALLEST_BEAM = 4
MOST_BEAMS = 10  # in rows, for all banks together


class Bank(NamedTuple):
    unmet: frozenset[int]
    written: int  # tokens, of a form that would meet another group

    def covers(self, other: "Bank") -> bool:
        return self.unmet < other.unmet or (self.unmet == other.unmet and self.written >= other.written)


class ConstrainedFrontier(Frontier):
    def __init__(
        self, vocabulary: Vocabulary, source: Sequence[int], settings: Settings, constraints: Constraints
    ) -> None:
        super().__init__(vocabulary, source, settings)
        self.tracker = Tracker(constraints, vocabulary)
        self.width = max(settings.beam, SMALLEST_BEAM)
        self.usual_rows = self.width * min(1 + len(self.tracker.groups), MOST_BEAMS)
        self._natural = (-math.inf, 0)  # the score and the words of the best ending seen, constraints aside
        self._added_words = sum(max(form.spelling.count("▁") for form in group) for group in self.tracker.groups)
        self.longest += sum(min(len(form.tokens) for form in group) for group in self.tracker.groups)

    def advance(self, first: int, choices: list[list[int]], values: list[list[float]], everything: Tensor) -> None:
        if len(self.branches[0].tokens) >= self.longest:
            self.branches = [] if self.finished else self._force(self.branches[0], first, everything[first])
            return
        banks: dict[Bank, list[Branch]] = defaultdict(list)
        for row, branch in enumerate(self.branches, first):
            text = self.tracker.spell(branch.tokens)
            options = dict(zip(choices[row], values[row], strict=True))
            options |= self._further_options(branch, text, everything[row])
            for bank, grown in self._extend(branch, text, row, options):
                banks[bank].append(grown)
        survivors = self._survivors(banks)
        if not survivors and not self.finished:
            survivors = self._force(self.branches[0], first, everything[first])
        self.branches = survivors

    def finish(self, tokens: Sequence[int], log_probability: float) -> None:
        self.finished.append(Hypothesis(self.tracker.spelt_exactly(tokens), log_probability, log_probability))

    def best(self) -> list[Hypothesis]:
        scored = [replace(found, score=found.log_probability - self._length_cost(found)) for found in self.finished]
        return sorted(scored, key=lambda found: -found.score)[: self.settings.alternatives + 1]

    def _length_cost(self, found: Hypothesis) -> float:
        extra = self.tracker.spell(found.tokens).count("▁") - self._natural[1]
        return MISSING_WORD * max(0, -extra) + EXTRA_WORD * max(0, extra - self._added_words)

    def _further_options(self, branch: Branch, text: str, scores: Tensor) -> dict[int, float]:
        """What the model's favourites may lack: the required forms' tokens, and ways to end one's last word."""
        unmet = self.tracker.unmet(text, ended=False) or []
        tokens = list({token for token, _ in self.tracker.next_tokens(branch.tokens, text, unmet)})
        if self.tracker.ends_with_form(text):
            closing = scores.masked_fill(word_continuations(self.tracker.vocabulary).to(scores.device), -math.inf)
            tokens += closing.topk(2).indices.tolist()
        return dict(zip(tokens, scores[tokens].tolist(), strict=True))

    def _extend(self, branch: Branch, text: str, row: int, options: dict[int, float]) -> Iterator[tuple[Bank, Branch]]:
        for token, value in options.items():
            log_probability = branch.log_probability + value
            if value == -math.inf or not self.allows(branch.tokens, token):
                continue
            if token == self.end:
                self._natural = max(self._natural, (log_probability / (len(branch.tokens) + 1), text.count("▁")))
                if self.tracker.unmet(text, ended=True) == []:
                    self.finish(branch.tokens, log_probability)
                continue
            tokens, grown = (*branch.tokens, token), text + self.tracker.spell([token])
            unmet = self.tracker.unmet(grown, ended=False)
            if unmet is not None:
                written = max((done for _, done in self.tracker.next_tokens(tokens, grown, unmet)), default=0)
                yield Bank(frozenset(unmet), written), Branch(log_probability, tokens, row)

    def _survivors(self, banks: dict[Bank, list[Branch]]) -> list[Branch]:
        """Rows are dealt in turn to each number of groups met, and within that number to each bank.

        A branch is hopeless only beside one that has come at least as far, so the last that can meet the
        constraints is never dropped.
        """
        beaten = self._score_to_beat([branch for bank in banks.values() for branch in bank])
        leaders = {bank: max(branches).log_probability for bank, branches in banks.items()}
        levels: dict[tuple[int, bool], list[list[Branch]]] = defaultdict(list)
        for bank in sorted(banks, key=lambda bank: -leaders[bank]):
            floor = max(beaten, max(best for other, best in leaders.items() if other.covers(bank)) - MARGIN)
            ranked = sorted(banks[bank], reverse=True)[: self.width // 2 if bank.written else self.width]
            levels[len(bank.unmet), not bank.written].append([b for b in ranked if b.log_probability > floor])
        return _in_turn(_in_turn(levels[level]) for level in sorted(levels))[: MOST_BEAMS * self.width]

    def _score_to_beat(self, branches: list[Branch]) -> float:
        """Scores are not final while a branch may still change the natural length."""
        ended = self.best()
        unsettled = any(branch.log_probability / len(branch.tokens) > self._natural[0] for branch in branches)
        return -math.inf if unsettled or len(ended) <= self.settings.alternatives else ended[-1].score

    def _force(self, branch: Branch, row: int, scores: Tensor) -> list[Branch]:
        """Out of room or of choices: write what is missing, and end."""
        text = self.tracker.spell(branch.tokens)
        unmet = self.tracker.unmet(text, ended=False)
        if not unmet or len(branch.tokens) > 3 * self.longest:
            self.finish(branch.tokens, branch.log_probability + scores[self.end].item())
            return []
        token, _ = max(self.tracker.next_tokens(branch.tokens, text, unmet), key=lambda option: option[1])
        return [Branch(branch.log_probability + scores[token].item(), (*branch.tokens, token), row)]


def _in_turn(queues: Iterable[list[Branch]]) -> list[Branch]:
    return [branch for tier in zip_longest(*queues) for branch in tier if branch]
