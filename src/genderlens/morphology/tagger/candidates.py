"""Proposes the analyses of words: those that the treebank shows, and guesses from their endings."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from genderlens.corpus.conllu import Word
from genderlens.morphology.strings import Strings, hash_table, join, keys_of, look_up, offsets_of, pack, take
from genderlens.morphology.tagger import guessing
from genderlens.morphology.tagger.edit_trees import Edit, find_edit
from genderlens.morphology.tagger.tagset import UNKNOWN_TAG, Tagset
from genderlens.storage import Array

SHAPES = ("digit", "symbol", "upper", "title", "lower")
_DIGIT, _SYMBOL, _UPPER, _TITLE, _LOWER = range(5)

_BUCKETS, _SHARES = range(6), range(5)
_SOURCES = (*range(guessing.LONGEST_ENDING + 1), "seen", "recased")
EVIDENCE = (
    *(f"{source}:{bucket}:{share}" for source, bucket, share in product(_SOURCES, _BUCKETS, _SHARES)),
    *(f"beside:{bucket}" for bucket in _BUCKETS),
    "given",
    "",
)
"""Why an analysis is proposed: by an ending's length or another source, how often, and in how many quarters of
the cases. The model learns how far to trust each reason."""
_EVIDENCE_IDS = {name: number for number, name in enumerate(EVIDENCE)}
LEMMA_EVIDENCE = ("new", "known:False", "known:True")
"""Whether the treebank has the lemma with the tag's part of speech, and then whether with its gender."""

_TRUSTED_COUNT = 15  # a form seen this often gets no guesses

Analysis = tuple[str, str]
"""A lemma and a tag."""


class Candidates(NamedTuple):
    """The analyses of many words are listed word by word, the likeliest first. Every word has one at least."""

    lowers: Strings
    shapes: Array
    known: Array
    """(words,) whether the treebank has it as it is or in lower case."""
    seen: Array
    """(words,) how many of its first analyses the treebank shows."""
    offsets: Array
    """(words + 1,) where each one's analyses start in the arrays below."""
    words: Array
    lemmas: Array
    """Rows of `spellings`."""
    rules: Array
    """Places in the dictionary's `rules`."""
    tags: Array
    evidence: Array
    lemma_evidence: Array
    spellings: Strings


def shape(form: str) -> int:
    """Classify the form by its digits, letters and capitals, as a place in `SHAPES`."""
    if not form.isalpha():
        if any(map(str.isdigit, form)):
            return _DIGIT
        if not any(map(str.isalpha, form)):
            return _SYMBOL
    if form[0].isupper():
        return _UPPER if len(form) > 1 and form.isupper() else _TITLE
    return _LOWER


class Dictionary:
    """Index a treebank's words, which are given with their counts."""

    def __init__(self, words: Mapping[Word, int], tagset: Tagset, *, lower: Callable[[str], str] = str.lower) -> None:
        self.tagset = tagset
        self._lower = lower
        self.rules: dict[tuple[str, str], int] = {}
        """Numbers each pair of an edit's name and a tag. It grows as words need other edits."""
        self.forms: dict[str, dict[Analysis, int]] = {}
        self._any_case: dict[str, dict[Analysis, int]] = {}
        edits: dict[str, Edit] = {}
        rules = []
        for (form, lemma, tag), count in words.items():
            self.forms.setdefault(form, {})[lemma, tag] = count
            counts = self._any_case.setdefault(lower(form), {})
            counts[lemma, tag] = counts.get((lemma, tag), 0) + count
            edit = find_edit(form, lemma, lower)
            edits[edit.name] = edit
            rules.append(self._rule(edit.name, tag))
        tags = np.array([tagset.ids[word.tag] for word in words], np.int64)
        shapes = np.array([shape(word.form) for word in words], np.int64)
        endings = guessing.ending_keys(pack([lower(word.form) for word in words]), shapes)
        table, entry_rules, self._entry_evidence = _rank_rules(endings, np.array(rules, np.int64))
        edit_ids = {name: number for number, name in enumerate(edits)}
        self._guesser = guessing.Guesser(
            table,
            entry_rules,
            np.array([edit_ids[name] for name, _ in self.rules], np.int64),
            np.array([tagset.ids[tag] for _, tag in self.rules], np.int64),
            guessing.flatten(list(edits.values())),
            hash_table(keys_of(pack([word.lemma for word in words]), tagset.classes[tags]), tagset.gender_bits[tags]),
            tagset.classes,
        )

    def knows(self, form: str) -> bool:
        """Tell whether the treebank has exactly this form."""
        return form in self.forms

    def propose(self, forms: Sequence[str], given: Mapping[int, Analysis] | None = None) -> Candidates:
        """List each form's analyses. `given` adds one to some forms, straight after those that the treebank shows."""
        lowers = list(map(self._lower, forms))
        shapes = np.fromiter(map(shape, forms), np.int64, len(forms))
        seen, beside = np.zeros(len(forms), np.int64), np.full(len(forms), -1)
        known, trusted = np.zeros((2, len(forms)), bool)
        listed: list[tuple[int, Analysis, str]] = []
        for word, lower in enumerate(lowers):
            if any_case := self._any_case.get(lower):
                exact = self.forms.get(forms[word], {})
                listed += [(word, *pair) for pair in _shown(exact, any_case).items()]
                seen[word], known[word] = len(any_case), bool(exact) or lower in self.forms
                trusted[word] = sum(exact.values()) >= _TRUSTED_COUNT
                beside[word] = _EVIDENCE_IDS[f"beside:{_bucket(sum(any_case.values()))}"]
            if given and word in given:
                listed.append((word, given[word], "given"))
        first, spellings = self._columns(forms, listed)

        lower_letters = pack(lowers)
        endings = _endings_to_try(lower_letters, shapes) * ~trusted[:, None]
        words, entries, lemmas = self._guess(join(pack(forms), lower_letters), endings, first, spellings)
        rules = self._guesser.entry_rules[entries]
        evidence = np.where(beside[words] < 0, self._entry_evidence[entries], beside[words])
        guessed = np.stack([words, rules, self._guesser.rule_tags[rules], evidence])

        lost = np.flatnonzero(np.bincount(np.concatenate([first[0], words]), minlength=len(forms)) == 0).tolist()
        last, own = self._columns(forms, [(word, (forms[word], UNKNOWN_TAG), "") for word in lost])
        columns = np.concatenate([first, guessed, last], axis=1)
        spellings = join(spellings, lemmas, own)
        genders = look_up(self._guesser.lemmas, keys_of(spellings, self.tagset.classes[columns[2]]))
        order = np.argsort(columns[0], kind="stable")
        words, rules, tags, evidence = columns[:, order]
        lemma_evidence = np.sign(genders[order]) + np.sign(genders[order] & self.tagset.gender_bits[tags])
        offsets = offsets_of(np.bincount(words))
        return Candidates(
            lower_letters, shapes, known, seen, offsets, words, order, rules, tags, evidence, lemma_evidence, spellings
        )

    def _rule(self, edit: str, tag: str) -> int:
        return self.rules.setdefault((edit, tag), len(self.rules))

    def _columns(self, forms: Sequence[str], listed: Sequence[tuple[int, Analysis, str]]) -> tuple[Array, Strings]:
        """Return (4, analyses) their words, rules, tags and evidence; and their lemmas."""
        rows = []
        for word, (lemma, tag), reason in listed:
            edit = find_edit(forms[word], lemma, self._lower).name if reason else ""
            rows.append((word, self._rule(edit, tag), self.tagset.ids[tag], _EVIDENCE_IDS[reason]))
        return np.array(rows, np.int64).reshape(-1, 4).T, pack([lemma for _, (lemma, _), _ in listed])

    def _guess(
        self, spellings: Strings, endings: Array, listed: Array, lemmas: Strings
    ) -> tuple[Array, Array, Strings]:
        room = guessing.GUESSES_EXAMINED * len(endings)
        growth = int(np.diff(self._guesser.edits.outputs.offsets).max(initial=0))
        found = np.empty((room, 2), np.int64)
        letters = np.empty(guessing.GUESSES_EXAMINED * len(spellings.letters) + room * growth, np.uint32)
        guesses = Strings(letters, np.zeros(room + 1, np.int64))
        taken = keys_of(lemmas, listed[2]), offsets_of(np.bincount(listed[0], minlength=len(endings)))
        count = guessing.guess(self._guesser, spellings, endings, *taken, found, guesses)
        return found[:count, 0], found[:count, 1], Strings(letters, guesses.offsets[: count + 1])


def lemmas_of(candidates: Candidates, rows: Array) -> Strings:
    """Return the lemmas of the analyses at these rows."""
    return take(candidates.spellings, candidates.lemmas[rows])


def _shown(exact: Mapping[Analysis, int], any_case: Mapping[Analysis, int]) -> dict[Analysis, str]:
    found: dict[Analysis, str] = {}
    for source, counts in (("seen", exact), ("recased", any_case)):
        if len(counts) > len(found):
            total = sum(counts.values())
            for analysis, count in Counter(counts).most_common() if len(counts) > 1 else counts.items():
                found.setdefault(analysis, f"{source}:{_bucket(count)}:{4 * count // total}")
    return found


def _endings_to_try(lowers: Strings, shapes: Array) -> Array:
    """Return (words, keys) from the longest ending to none. Any word may open a sentence or stand in a heading."""
    capitalised = (shapes == _TITLE) | (shapes == _UPPER)
    as_lower = guessing.ending_keys(lowers, np.full_like(shapes, _LOWER)) * capitalised[:, None]
    return np.stack([guessing.ending_keys(lowers, shapes), as_lower], axis=2)[:, ::-1].reshape(len(shapes), -1)


def _rank_rules(endings: Array, rules: Array) -> tuple[Array, Array, Array]:
    """Rank each ending's rules by how many words show them, the earliest first among equals.

    Return `Guesser.endings`, and each entry's rule and evidence.
    """
    words, lengths = np.nonzero(endings)
    keys, groups, totals = np.unique(endings[words, lengths], return_inverse=True, return_counts=True)
    _, firsts, counts = np.unique(groups * len(rules) + rules[words], return_index=True, return_counts=True)
    order = np.lexsort((firsts, -counts, groups[firsts]))
    firsts, counts = firsts[order], counts[order]
    sizes = np.bincount(groups[firsts])
    table = hash_table(keys, offsets_of(sizes)[:-1] << 8 | np.minimum(sizes, guessing.RULES_PER_ENDING))
    reasons = lengths[firsts], np.minimum(np.frexp(counts)[1], _BUCKETS[-1]), 4 * counts // totals[groups[firsts]]
    return table, rules[words[firsts]], np.ravel_multi_index(reasons, (len(_SOURCES), len(_BUCKETS), len(_SHARES)))


def _bucket(count: int) -> int:
    return min(count.bit_length(), _BUCKETS[-1])
