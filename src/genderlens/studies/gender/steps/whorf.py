"""The steps that test thousands of nouns with meaning held fixed: by their adjectives, and by their vectors."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import asdict
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from genderlens.corpus.conllu import read_conllu
from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.morphology.spelling import NounConventions, Spelling
from genderlens.pipeline.stage import DETAILS, DETAILS_FORMAT, Context, Outcome, Step
from genderlens.storage import Json
from genderlens.studies.gender.steps.stored_vectors import find_vectors
from genderlens.studies.gender.steps.verdicts import find_shortfalls

if TYPE_CHECKING:
    from genderlens.semantics.wordnet import Wordnet

ADJECTIVES = "adjectives.json"
PARTS = {"all": (False, True), "underived": (False,), "derived": (True,)}
"""The sets of things that are probed, by whether their nouns have a derivational ending."""


@Step(
    "adjectives",
    inputs=["shards", "parsed", "repair", "inventory", "treebanks", "wordnets", "english", "ratings", "translations"],
    settings=["gender.adjectives.scale", "gender.adjectives.in_english", "gender.adjectives.min_adjectives"],
    outputs=[DETAILS, ADJECTIVES],
)
def score_adjectives(context: Context) -> Outcome:
    """Pair nouns with their adjectives, and score each noun by people's ratings of those."""
    from genderlens.morphology.leaks.repair import Repair
    from genderlens.morphology.nouns.inventory import Inventory
    from genderlens.morphology.shards import read_shards
    from genderlens.semantics.pairs import Adjectives, find_links
    from genderlens.semantics.ratings import rate_adjectives
    from genderlens.semantics.scoring import rated_shares, score_nouns
    from genderlens.semantics.translations import describe_translations, language_names, read_translations

    scale, in_english, min_adjectives = context.params.values()
    inventory, repair = Inventory.load(context.input("inventory")), Repair.load(context.input("repair"))
    nouns = inventory.nouns
    wordnet, respell = _wordnet(context, {*nouns, *repair.tokens.values()}), _respelling(context)
    with context.decoding("ratings"):
        english = context.inputs["english"] if in_english else []
        ratings = rate_adjectives(context.input("ratings"), scale, english=english, wordnet=wordnet, respell=respell)
    spelling = Spelling(**context.arguments["spelling"]).for_tokens()
    treebank, parsed = (
        (spelling.respell(sentence) for path in context.inputs.get(role, ()) for sentence in read_conllu(path))
        for role in ("treebanks", "parsed")
    )
    adjectives = Adjectives.count(find_links(read_shards(context.input("shards")), treebank, parsed), repair, ratings)
    adjectives.save(context.output / ADJECTIVES)
    code, table = context.arguments["language"], read_translations(context.input("translations"))
    scored = score_nouns(code, nouns.values(), wordnet, adjectives, min_adjectives=min_adjectives)
    details = {
        "rated_shares": rated_shares(nouns.values(), wordnet, adjectives),
        "translations": list(describe_translations(table, language_names(code), inventory, adjectives, respell)),
        "nouns": [noun._asdict() for noun in scored],
    }
    known = sum(wordnet.meaning(word) is not None for word in nouns)
    dropped = {"nouns that no wordnet has as a person or a thing": len(nouns) - known}
    dropped["nouns with too few rated adjectives"] = known - len(scored)
    metrics = {"nouns": len(scored), "rated_adjectives": len(adjectives.ratings)}
    return Outcome(metrics, dropped=+Counter(dropped), details=details)


@Step(
    "things",
    inputs=["vectors", "shards", "repair", "inventory", "wordnets"],
    settings=["gender.things", "gender.verdict", "gender.lexicon.homograph_share"],
    outputs=[DETAILS],
)
def probe_all_things(context: Context) -> Outcome:
    """Cross-validate a probe on all the wordnet's things, within classes and bands of frequency."""
    from genderlens.morphology.leaks.repair import Repair
    from genderlens.morphology.nouns.inventory import Inventory
    from genderlens.morphology.shards import read_shards
    from genderlens.semantics.things import find_things, probe_things, shared_tokens

    settings, verdict, share = context.params.values()
    nouns, conditions = Inventory.load(context.input("inventory")).nouns, context.arguments["conditions"]
    found = list(find_things(nouns.values(), _wordnet(context, nouns), min_count=settings.min_count))
    shared = shared_tokens(read_shards(context.input("shards")), Repair.load(context.input("repair")), share=share)
    paths, seeds = iter(context.inputs["vectors"]), len(context.inputs["vectors"]) // len(conditions)
    read = partial(find_vectors, words=[thing.word for thing in found])
    vectors = {condition: list(map(read, islice(paths, seeds))) for condition in conditions}
    things = [thing for thing in found if thing.word not in shared and thing.word in vectors[NEUTRAL][0]]
    # The text as written is the positive control, and has vectors only for the lemmas that occur as forms.
    tests, results, answers = [(NEUTRAL, part) for part in PARTS] + [("forms", "all")] * ("forms" in vectors), [], {}
    for done, (condition, part) in enumerate(tests, 1):
        own = [thing for thing in things if bool(thing.ending) in PARTS[part] and thing.word in vectors[condition][0]]
        words, result = [thing.word for thing in own], {"condition": condition, "part": part, "nouns": len(own)}
        rows = [np.array([each[word] for word in words]) for each in vectors[condition]] if own else []
        if probe := probe_things(rows, own, verdict, bands=settings.frequency_bands):
            result |= {"evidence": asdict(probe.evidence), "baseline": probe.baseline}
            result["plain_accuracy"] = probe.plain_accuracy
            if (condition, part) == (NEUTRAL, "all"):
                answers = {word: "f" if answer else "m" for word, answer in zip(words, probe.answers, strict=True)}
        results.append(result)
        context.progress(done, len(tests))
    listed = [thing._asdict() | {"answer": answers.get(thing.word)} for thing in things]
    dropped = Counter({"things that share their token with another word, or lack a vector": len(found) - len(things)})
    return Outcome({"nouns": len(things)}, dropped=+dropped, details={"tests": results, "nouns": listed})


@Step(
    "whorf",
    inputs=["adjectives", "things", "english", "annotations", "lexicon_metrics"],
    settings=["gender.adjectives", "gender.verdict"],
    outputs=[DETAILS],
    kind="whorf",
)
def judge_whorf(context: Context) -> Outcome:
    """Give the adjective test and the probe on all things their verdicts, in each language and across them."""
    from genderlens.semantics.comparison import compare_languages
    from genderlens.semantics.wordnet import Wordnet

    settings, verdict = context.params.values()
    scored, probed = (
        dict(zip(context.arguments[role], map(DETAILS_FORMAT.read, context.inputs[role]), strict=True))
        for role in ("adjectives", "things")
    )
    english = Wordnet.read(context.inputs["english"] if len(scored) > 1 else [])
    generated = context.arguments["synthetic"]
    details = compare_languages(scored, settings, alpha=verdict.alpha, english=english, apart=generated)
    details["things"] = _judge_things(context, probed, verdict)
    counts = Counter(own["verdict"] for own in details["adjectives"].values())
    return Outcome({name: counts[name] for name in ("effect", "no_effect", "inconclusive")}, details=details)


def _judge_things(context: Context, probed: dict[str, Json], settings: Any) -> dict[str, list[Json]]:
    """Each set of things has its own correction across the languages that have enough data."""
    from genderlens.probing.evidence import Evidence
    from genderlens.probing.verdict import EFFECT, INCONCLUSIVE, Verdict, doubted, judge_evidence

    lacking = find_shortfalls(context)
    found = {(code, test["condition"], test["part"]): test for code, own in probed.items() for test in own["tests"]}
    judged: dict[tuple[str, ...], Verdict] = {}
    for kind in dict.fromkeys(key[1:] for key in found):
        family = [key for key, test in found.items() if key[1:] == kind and "evidence" in test and not lacking[key[0]]]
        verdicts = judge_evidence([Evidence(**found[key]["evidence"]) for key in family], settings)
        judged |= dict(zip(family, verdicts, strict=True))
    results: dict[str, list[Json]] = {code: [] for code in probed}
    for key, test in found.items():
        code, verdict = key[0], judged.get(key)
        if verdict and (control := judged.get((code, "forms", "all"))) and control["verdict"] != EFFECT:
            verdict = doubted(verdict, "forms_failed")
        untested = {"verdict": INCONCLUSIVE, "reason": "too_little_data" if lacking[code] else "few_things"}
        about = {name: value for name, value in test.items() if name != "evidence"} | {"tested": bool(verdict)}
        results[code].append({**about, **(verdict or untested)})
    return results


def _respelling(context: Context) -> Callable[[str], str]:
    from genderlens.morphology.wordlists import respelling

    return respelling(Spelling(**context.arguments["spelling"]), NounConventions(**context.arguments["nouns"]))


def _wordnet(context: Context, words: Collection[str]) -> "Wordnet":
    from genderlens.semantics.wordnet import Wordnet

    with context.decoding("wordnets"):
        wordnet = Wordnet.read(context.inputs["wordnets"], respell=_respelling(context))
    return wordnet.spelled_as(words, NounConventions(**context.arguments["nouns"]).skeleton)
