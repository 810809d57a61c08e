"""The steps that find a language's nouns, and the agreement that its lemmas still carry."""

from collections import Counter
from functools import partial

from genderlens.corpus.conllu import read_conllu
from genderlens.errors import InputError
from genderlens.morphology.gender import FEMININE, MASCULINE, is_noun, noun_gender
from genderlens.morphology.spelling import NounConventions, Spelling
from genderlens.pipeline.stage import DETAILS, Context, Outcome, Step
from genderlens.storage import Json

LEXICON, INVENTORY = "lexicon.json", "inventory.json"

_FEWEST_OF_A_GENDER = 10


@Step(
    "lexicon",
    inputs=["shards", "treebanks", "wordlist", "concepts", "overrides", "nouns", "scores"],
    settings=["gender.lexicon", "gender.skipgram.min_count"],
    outputs=[LEXICON, INVENTORY],
    reported=[LEXICON, INVENTORY],
)
def label_nouns(context: Context) -> Outcome:
    """Label all nouns, and choose the training nouns and the inanimate evaluation nouns."""
    from genderlens.morphology import wordlists
    from genderlens.morphology.lexicon import build_lexicon
    from genderlens.morphology.nouns.inventory import take_inventory
    from genderlens.morphology.shards import count_words, read_shards

    spelling = Spelling(**context.arguments["spelling"]).for_tokens()
    conventions = NounConventions(**context.arguments["nouns"])
    respell, concepts = wordlists.respelling(spelling, conventions), wordlists.read_concepts(context.input("concepts"))
    own = wordlists.read_gendered_words(context.input("nouns"), respell=respell)
    wordlist: dict[str, list[str]] = {word: [] for word in own}
    for path in context.inputs["wordlist"]:
        code = context.arguments["wordlist_code"]
        wordlist = wordlists.read_northeuralex(path, language=code, concepts=concepts, respell=respell)
    shards, settings = partial(read_shards, context.input("shards")), context.params["gender.lexicon"]
    corpus = count_words(shards())
    sentences = (sentence for path in context.inputs["treebanks"] for sentence in read_conllu(path))
    treebank = Counter(word for sentence in sentences for word in spelling.respell(sentence).words)
    overrides = wordlists.read_overrides(context.input("overrides"), respell=respell) | own
    inventory = take_inventory(
        shards, corpus, settings, treebank=treebank, overrides=overrides, conventions=conventions
    )
    lexicon = build_lexicon(
        corpus,
        settings,
        wordlist={word: [] for word in own} | wordlist,
        treebank=treebank,
        overrides=overrides,
        min_count=context.params["gender.skipgram.min_count"],
        conventions=conventions,
        agreed=inventory.agreed,
        relatives=inventory.relatives,
    )
    metrics = {"wordlist_entries": len(wordlist), "neuter_entries": len(lexicon.neuters), "concepts": len(concepts)}
    metrics["concepts_covered"] = len({concept for noun in lexicon.evaluation for concept in noun.concepts})
    for part, key in (("training", "gender.lexicon.more_than"), ("evaluation", "gender.skipgram.min_count")):
        genders = Counter(noun.gender for noun in getattr(lexicon, part))
        if min(genders[MASCULINE], genders[FEMININE]) < _FEWEST_OF_A_GENDER:
            raise InputError(
                f"{context.arguments['language']} has {genders[MASCULINE]} masculine and {genders[FEMININE]} feminine "
                f"{part} nouns, and needs {_FEWEST_OF_A_GENDER} of each. Give more text, or lower {key}."
            )
        metrics |= {f"{part}_nouns": genders.total(), f"{part}_feminine": genders[FEMININE]}
    for source in ("override", "treebank", "agreement", "tagger"):
        metrics[f"labelled_by_{source}"] = sum(noun.source == source for noun in lexicon.evaluation)
    metrics["homographs"] = sum(noun.homograph for noun in lexicon.evaluation)
    metrics["own_nouns"] = sum(noun.word not in wordlist for noun in lexicon.evaluation)
    lexicon.save(context.output / LEXICON)
    inventory.save(context.output / INVENTORY)

    dropped = Counter(f"word list entries: {reason}" for reason in lexicon.left_out.values())
    dropped["concepts that the word list lacks"] = len(set(concepts).difference(*wordlist.values()))
    ungendered = (count for word, count in corpus.items() if is_noun(word.tag) and not noun_gender(word.tag))
    dropped["noun tokens without a gender"] = sum(ungendered)
    return Outcome(metrics, dropped=+dropped)


@Step("splits", inputs=["lexicon"], settings=["gender.splits"], outputs=["splits.json"])
def draw_splits(context: Context) -> Outcome:
    """Halve the evaluation nouns at random into dev and test."""
    from genderlens.morphology.lexicon import Lexicon
    from genderlens.probing.splits import make_splits, save_splits

    words = [noun.word for noun in Lexicon.load(context.input("lexicon")).evaluation]
    dev = make_splits(len(words), context.params["gender.splits"])
    save_splits(context.output / "splits.json", words, dev)
    return Outcome({"splits": len(dev), "dev_nouns": int(dev[0].sum()), "test_nouns": int((~dev[0]).sum())})


@Step(
    "repair",
    inputs=["shards", "lexicon", "treebanks", "merges"],
    settings=["gender.repair", "gender.skipgram.min_count"],
    outputs=["repair.json", DETAILS],
)
def find_repair(context: Context) -> Outcome:
    """Find the forms that differ only in agreement, which the condition neutral merges."""
    from genderlens.morphology.conditions import as_token
    from genderlens.morphology.leaks.merging import derive_repair
    from genderlens.morphology.leaks.repair import read_merges
    from genderlens.morphology.shards import read_shards

    spelling = Spelling(**context.arguments["spelling"]).for_tokens()
    overrides = read_merges(context.input("merges"), respell=lambda word: as_token(spelling.word(word)))
    merges: list[Json] = []
    repair = derive_repair(
        partial(read_shards, context.input("shards")),
        [spelling.respell(sentence) for path in context.inputs["treebanks"] for sentence in read_conllu(path)],
        context.params["gender.repair"],
        nouns=list(_genders(context)),
        overrides=overrides,
        min_count=context.params["gender.skipgram.min_count"],
        merges=merges,
    )
    repair.save(context.output / "repair.json")
    paradigms = len(set(repair.tokens.values()))
    metrics = {"merged_forms": len(repair.tokens), "paradigms": paradigms, "overrides": len(overrides)}
    return Outcome(metrics, details={"merges": merges})


@Step("audit", inputs=["shards", "lexicon", "repair"], settings=["gender.audit"], outputs=[DETAILS], kind="verdict")
def list_leaks(context: Context) -> Outcome:
    """List the lemmas that still carry agreement."""
    from genderlens.morphology.leaks.audit import audit_leaks
    from genderlens.morphology.leaks.repair import Repair
    from genderlens.morphology.shards import read_shards

    shards, repair = partial(read_shards, context.input("shards")), Repair.load(context.input("repair"))
    audit = audit_leaks(shards, repair, _genders(context), context.params["gender.audit"])
    return Outcome(audit.metrics, details={"kinds": audit.kinds, "leaks": audit.leaks, "suspects": audit.suspects})


def _genders(context: Context) -> dict[str, str]:
    from genderlens.morphology.lexicon import Lexicon

    lexicon = Lexicon.load(context.input("lexicon"))
    return {noun.word: noun.gender for noun in (*lexicon.training, *lexicon.evaluation)}
