"""Writes the synthetic language's corpus, treebank and word list, in the formats of the real ones."""

from genderlens.corpus.conllu import format_conllu
from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.morphology.wordlists import read_concepts
from genderlens.pipeline.stage import Context, Outcome

_TREEBANK_SENTENCES = {"train.conllu": 1500, "test.conllu": 300}


def run(context: Context) -> Outcome:
    settings = context.params["gender.synthetic"]
    language = SyntheticLanguage(settings, read_concepts(context.input("concepts")))
    for name, size in _TREEBANK_SENTENCES.items():
        (context.output / name).write_text("".join(map(format_conllu, language.sentences(size))), "utf-8")
    with (context.output / "corpus.txt").open("w", encoding="utf-8") as stream:
        for sentence in language.sentences(settings.sentences):
            stream.write(" ".join(token for token, _ in sentence.tokens()).replace(" .", ".") + "\n")
    rows = [f"synthetic\t{concept}\t{word}\n" for concept, word in language.wordlist.items()]
    (context.output / "wordlist.tsv").write_text("".join(["Language_ID\tConcept_ID\tWord_Form\n", *rows]), "utf-8")
    return Outcome({"sentences": settings.sentences, "nouns": len(language.nouns)})
