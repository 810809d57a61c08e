"""Builds the training lexicon and the evaluation set."""

from collections import Counter

from genderlens.corpus.conllu import read_conllu
from genderlens.errors import InputError
from genderlens.morphology.conventions import NounConventions
from genderlens.morphology.gender import FEMININE, MASCULINE, is_noun, noun_gender
from genderlens.morphology.lexicon import build_lexicon
from genderlens.morphology.own_lexicon import read_gendered_words
from genderlens.morphology.shards import count_words, read_shards
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.wordlists import read_concepts, read_northeuralex, read_overrides, respelling
from genderlens.pipeline.stage import Context, Outcome

_FEWEST_OF_A_GENDER = 10


def run(context: Context) -> Outcome:
    spelling = Spelling(**context.arguments["spelling"])
    conventions = NounConventions(**context.arguments["nouns"])
    respell = respelling(spelling, conventions)
    concepts = read_concepts(context.input("concepts"))
    own = read_gendered_words(context.input("nouns"), respell=respell) if "nouns" in context.inputs else {}
    wordlist: dict[str, list[str]] = {word: [] for word in own}
    for path in context.inputs["wordlist"]:
        code = context.arguments["wordlist_code"]
        wordlist = read_northeuralex(path, language=code, concepts=concepts, respell=respell)
    corpus = count_words(read_shards(context.input("shards")))
    sentences = (sentence for path in context.inputs["treebanks"] for sentence in read_conllu(path))
    lexicon = build_lexicon(
        corpus,
        context.params["gender.lexicon"],
        wordlist={word: [] for word in own} | wordlist,
        treebank=Counter(word for sentence in sentences for word in spelling.respell(sentence).words),
        overrides=read_overrides(context.input("overrides"), respell=respell) | own,
        min_count=context.params["gender.skipgram.min_count"],
        conventions=conventions,
    )
    metrics = {
        "wordlist_entries": len(wordlist),
        "neuter_entries": len(lexicon.neuters),
        "concepts": len(concepts),
        "concepts_covered": len({concept for noun in lexicon.evaluation for concept in noun.concepts}),
    }
    for part, nouns, key in (
        ("training", lexicon.training, "gender.lexicon.more_than"),
        ("evaluation", lexicon.evaluation, "gender.skipgram.min_count"),
    ):
        genders = Counter(noun.gender for noun in nouns)
        if min(genders[MASCULINE], genders[FEMININE]) < _FEWEST_OF_A_GENDER:
            raise InputError(
                f"{context.arguments['language']} has {genders[MASCULINE]} masculine and {genders[FEMININE]} feminine "
                f"{part} nouns, and needs {_FEWEST_OF_A_GENDER} of each. Give more text, or lower {key}."
            )
        metrics |= {f"{part}_nouns": len(nouns), f"{part}_feminine": genders[FEMININE]}
    for source in ("override", "treebank", "tagger"):
        metrics[f"labelled_by_{source}"] = sum(noun.source == source for noun in lexicon.evaluation)
    metrics["homographs"] = sum(noun.homograph for noun in lexicon.evaluation)
    metrics["own_nouns"] = sum(noun.word not in wordlist for noun in lexicon.evaluation)
    lexicon.save(context.output / "lexicon.json")

    dropped = Counter(f"word list entries: {reason}" for reason in lexicon.left_out.values())
    dropped["concepts that the word list lacks"] = len(set(concepts).difference(*wordlist.values()))
    dropped["noun tokens without a gender"] = sum(
        count for word, count in corpus.items() if is_noun(word.tag) and not noun_gender(word.tag)
    )
    return Outcome(metrics, dropped=+dropped)
