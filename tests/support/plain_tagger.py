"""The tagger's candidates and features, word by word in plain Python. Stored weights rest on exactly these."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple
from zlib import crc32

from genderlens.corpus.conllu import Word, features, part_of_speech
from genderlens.morphology.tagger.edit_trees import apply_tree, find_edit

_LONGEST_ENDING = 6
_TRUSTED_COUNT = 15  # a form seen this often gets no guesses
_RULES_PER_ENDING = 30
_GUESSES_EXAMINED = 40
_GUESSES_KEPT = 14  # besides those that lead to a known lemma


class Candidate(NamedTuple):
    lemma: str
    tag: str
    edit: str
    evidence: str
    """Why it was proposed. The model learns how far to trust each reason."""


def shape(form: str) -> str:
    if any(map(str.isdigit, form)):
        return "digit"
    if not any(map(str.isalpha, form)):
        return "symbol"
    if form[0].isupper():
        return "upper" if len(form) > 1 and form.isupper() else "title"
    return "lower"


class Dictionary:
    """Indexes a treebank's words, given with their counts."""

    def __init__(self, words: Mapping[Word, int]) -> None:
        self._by_form: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._by_lower: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._genders: defaultdict[tuple[str, str], set[str | None]] = defaultdict(set)
        self._tags = {word.tag: (part_of_speech(word.tag), features(word.tag).get("Gender")) for word in words}
        rules: defaultdict[tuple[str, str], Counter] = defaultdict(Counter)
        for (form, lemma, tag), count in words.items():
            self._by_form[form][lemma, tag] += count
            self._by_lower[form.lower()][lemma, tag] += count
            upos, gender = self._tags[tag]
            self._genders[lemma, upos].add(gender)
            for ending in _endings(form):
                rules[shape(form), ending][find_edit(form, lemma), tag] += 1
        self._rules = {
            key: [
                (edit, tag, f"{len(key[1])}:{_bucket(count)}:{4 * count // total}")
                for (edit, tag), count in counts.most_common(_RULES_PER_ENDING)
            ]
            for key, counts in rules.items()
            for total in [counts.total()]
        }

    def knows(self, form: str) -> bool:
        return form in self._by_form

    def candidates(self, form: str) -> list[Candidate]:
        """The form's analyses, the likeliest first. Empty only if no treebank word resembles it."""
        found: dict[tuple[str, str], Candidate] = {}
        exact = self._by_form.get(form, Counter())
        any_case = self._by_lower.get(form.lower(), Counter())
        for source, seen in (("seen", exact), ("recased", any_case)):
            for (lemma, tag), count in seen.most_common():
                evidence = f"{source}:{_bucket(count)}:{4 * count // seen.total()}"
                found.setdefault((lemma, tag), Candidate(lemma, tag, find_edit(form, lemma).name, evidence))
        if exact.total() < _TRUSTED_COUNT:
            beside = f"beside:{_bucket(any_case.total())}" if any_case else None
            for rank, (lemma, tag, edit, evidence) in enumerate(islice(self._guesses(form), _GUESSES_EXAMINED)):
                if rank < _GUESSES_KEPT or (lemma, self._tags[tag][0]) in self._genders:
                    found.setdefault((lemma, tag), Candidate(lemma, tag, edit, beside or evidence))
        return list(found.values())

    def lemma_evidence(self, lemma: str, tag: str) -> str:
        """Whether the treebank has this lemma with the tag's part of speech, and with its gender."""
        upos, gender = self._tags.get(tag, ("", None))
        genders = self._genders.get((lemma, upos))
        return "new" if genders is None else f"known:{gender in genders}"

    def _guesses(self, form: str) -> Iterator[tuple[str, str, str, str]]:
        """What words with the same ending were, from the longest ending to none."""
        lemmas: dict[str, str | None] = {}
        guessed: set[tuple[str, str]] = set()
        kinds = [shape(form)]
        if kinds[0] in ("title", "upper"):
            kinds.append("lower")  # any word may open a sentence or stand in a heading
        for ending, kind in product(_endings(form), kinds):
            for edit, tag, evidence in self._rules.get((kind, ending), ()):
                if edit.name not in lemmas:
                    lemmas[edit.name] = apply_tree(edit.tree, form.lower() if edit.lowers else form)
                if (lemma := lemmas[edit.name]) and (lemma, tag) not in guessed:
                    guessed.add((lemma, tag))
                    yield lemma, tag, edit.name, evidence


def _endings(form: str) -> list[str]:
    lower = form.lower()
    return [lower[start:] for start in range(max(0, len(lower) - _LONGEST_ENDING), len(lower) + 1)]


def _bucket(count: int) -> int:
    return min(count.bit_length(), 5)


def encode_word(form: str, candidates: Sequence[Candidate], dictionary: Dictionary, tag_ids: dict[str, int]):
    lower, kind = form.lower(), shape(form)
    proposed = candidates
    known = dictionary.knows(form) or dictionary.knows(lower)
    seen = [candidate for candidate in proposed if candidate.evidence.startswith(("seen", "recased"))]
    classes = sorted({part_of_speech(candidate.tag) for candidate in seen or proposed[:2]})
    attributes = _hashes(lower, lower[-2:], lower[-3:], kind, proposed[0].tag, f"{known} {classes}")
    own = _hashes(
        "",
        lower,
        f"{kind} {known}",
        *(lower[-length:] for length in range(1, 6)),
        *(lower[:length] for length in range(1, 4)),
        salt=100,
    )
    joint = []
    for lemma, tag, edit, evidence in candidates:
        upos = part_of_speech(tag)
        lemma_evidence = dictionary.lemma_evidence(lemma, tag)
        joint.append(
            _hashes(
                evidence,
                f"{evidence} {kind} {upos}",
                f"{lemma_evidence} {known}",
                f"{lemma_evidence} {known} {kind} {upos}",
                edit,
                f"{edit} {tag}",
                f"{edit} {upos} {kind}",
                f"{edit} {upos} {lower[-2:]}",
                f"{edit} {upos} {lower[-4:]}",
                f"{lemma} {upos}",
                f"{lemma[-2:]} {upos}",
                f"{lemma[-3:]} {upos}",
                f"{lemma[-4:]} {upos}",
                salt=200,
            )
        )
    tags = [tag_ids[candidate.tag] for candidate in candidates]
    return attributes, own, tags, joint


def _hashes(*values: str, salt: int = 0) -> list[int]:
    """Hash each value with its position, so that equal values of different templates differ."""
    return list(map(crc32, map(str.encode, values), range(salt * 0x9E3779B1, 2**60, 0x9E3779B1)))
