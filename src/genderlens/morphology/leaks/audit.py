"""Lists the lemmas that still carry agreement. It reads the nouns' genders, and so has no say in the repair."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, ndtri, xlogy

from genderlens.corpus.conllu import features, part_of_speech
from genderlens.morphology.conditions import as_token, count_by, count_forms
from genderlens.morphology.leaks.contexts import Contexts, Uses, find_examples
from genderlens.morphology.leaks.repair import Repair
from genderlens.morphology.leaks.settings import AuditSettings
from genderlens.morphology.shards import Shard
from genderlens.storage import Json

CONTRACTION, PRONOUN, NUMERAL = "unsplit contraction", "gendered pronoun", "gendered numeral"
PARTICIPLE, PAST_TENSE, FALSE_NOUN = "participle", "past-tense verb", "modifier tagged as a noun"
GARBAGE, SPLIT = "garbage lemma", "split paradigm"

_LEVEL = 0.001
_FORMS_SHOWN = 6
_LEMMAS_SHOWN = 6
_SUSPECTS = 30


@dataclass(frozen=True)
class Audit:
    metrics: dict[str, float]
    leaks: list[Json]
    """The paradigms whose lemmas stand beside nouns of different genders, the worst first. `neutral` merges them."""
    kinds: dict[str, int]
    """The tokens that the repair changes in all such paradigms, listed or not."""
    suspects: list[Json]
    """The tokens of `neutral` that lean most to one gender: by their meaning, or as leaks that the repair missed."""


def audit_leaks(
    shards: Callable[[], Iterable[Shard]], repair: Repair, genders: Mapping[str, str], settings: AuditSettings
) -> Audit:
    """Find and rank the leaks. `shards` reads the corpus, and `genders` has `m` or `f` for each noun of the lexicon."""
    contexts = Contexts(shards(), repair, genders)
    paradigms: defaultdict[str, dict[str, Uses]] = defaultdict(dict)
    for (token, lemma), uses in sorted(contexts.uses.items(), key=lambda item: (-item[1].words.total(), item[0])):
        paradigms[token][lemma] = uses
    written = {as_token(word.form) for uses in contexts.uses.values() for word in uses.words}

    def changed(token: str) -> dict[str, Uses]:
        return {lemma: uses for lemma, uses in paradigms[token].items() if lemma != token}

    skews = {token: _skew(_rows(token, paradigms)) for token in paradigms if changed(token)}
    leaking = sorted((token for token, skew in skews.items() if skew), key=lambda token: (-skews[token], token))
    kinds: Counter[str] = Counter()
    for token in leaking:
        for lemma, uses in changed(token).items():
            kinds[_kind(token, lemma, uses, written)] += uses.words.total()

    leanings = dict(zip(contexts.columns, contexts.leanings().tolist(), strict=True))
    level, p_values = 0.05 / len(paradigms), contexts.exclusive_p_values()
    exclusive = {token for token, p_value in zip(contexts.columns, p_values, strict=True) if p_value < level}
    bound = -ndtri(level / 2)
    strong = [token for token in paradigms if token in exclusive or abs(leanings.get(token, 0)) > bound]
    suspects = sorted(strong, key=lambda token: (token not in exclusive, -abs(leanings[token]), token))[:_SUSPECTS]

    listed = leaking[: settings.listed]
    shown = {token: _most_telling(paradigms[token]) for token in listed}
    keys = [(token, lemma) for token in listed for lemma in shown[token]]
    keys += [(token, next(iter(paradigms[token]))) for token in suspects]
    examples = find_examples(shards(), repair, list(dict.fromkeys(keys)), count=settings.examples)

    def entry(token: str, lemma: str) -> Json:
        uses = paradigms[token][lemma]
        kind = None if lemma == token else _kind(token, lemma, uses, written)
        return {"lemma": lemma, "kind": kind, **_describe([uses]), "examples": examples[token, lemma]}

    def suspect(token: str) -> Json:
        quoted = examples[token, next(iter(paradigms[token]))]
        return {"token": token, "leaning": leanings[token], **_describe(paradigms[token].values()), "examples": quoted}

    total = sum(uses.words.total() for uses in contexts.uses.values())
    metrics = {
        "leaking_paradigms": len(leaking),
        "leaking_share": kinds.total() / total,
        "changed_share": sum(uses.words.total() for token in skews for uses in changed(token).values()) / total,
        "suspects": len(strong),
    }
    leaks = [
        {"token": token, "skew": skews[token], "lemmas": [entry(token, lemma) for lemma in shown[token]]}
        for token in listed
    ]
    return Audit(metrics, leaks, dict(kinds.most_common()), list(map(suspect, suspects)))


def _rows(token: str, paradigms: Mapping[str, Mapping[str, Uses]]) -> list[tuple[int, int]]:
    """Count each lemma's masculine and feminine neighbours. A contraction is compared with the words that it holds."""
    rows = [(uses.masculine, uses.feminine) for uses in paradigms[token].values()]
    if " " in token:
        parts = [uses for part in set(token.split(" ")) for uses in paradigms.get(part, {}).values()]
        rows.append((sum(uses.masculine for uses in parts), sum(uses.feminine for uses in parts)))
    return rows


def _skew(rows: list[tuple[int, int]]) -> float:
    """Return the G statistic for a link between lemma and neighbour's gender, or 0 if it is not significant."""
    table = np.array([row for row in rows if sum(row)], float).reshape(-1, 2)
    if len(table) < 2 or not table.sum(axis=0).all():
        return 0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    statistic = float(2 * xlogy(table, table / expected).sum())
    return statistic if statistic > chdtri(len(table) - 1, _LEVEL) else 0


def _most_telling(lemmas: Mapping[str, Uses]) -> list[str]:
    return sorted(lemmas, key=lambda lemma: -lemmas[lemma].masculine - lemmas[lemma].feminine)[:_LEMMAS_SHOWN]


def _kind(token: str, lemma: str, uses: Uses, written: Collection[str]) -> str:
    tags = count_by(uses.words, lambda word: word.tag)
    tag = max(sorted(tags), key=tags.__getitem__)
    upos, own = part_of_speech(tag), features(tag)
    tests = {
        CONTRACTION: " " in token,
        GARBAGE: lemma not in written,
        PRONOUN: upos == "PRON",
        NUMERAL: upos == "NUM",
        PAST_TENSE: upos in ("VERB", "AUX") and own.get("Tense") == "Past" and own.get("VerbForm") == "Fin",
        PARTICIPLE: own.get("VerbForm") == "Part",
        FALSE_NOUN: upos in ("NOUN", "PROPN"),
    }
    return next((kind for kind, holds in tests.items() if holds), SPLIT)


def _describe(uses: Collection[Uses]) -> Json:
    forms: Counter[str] = Counter()
    for each in uses:
        forms.update(count_forms(each.words))
    return {
        "count": forms.total(),
        "forms": dict(sorted(forms.items(), key=lambda item: (-item[1], item[0]))[:_FORMS_SHOWN]),
        "masculine": sum(each.masculine for each in uses),
        "feminine": sum(each.feminine for each in uses),
    }
