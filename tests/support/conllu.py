"""Small treebanks in a short notation, and what tests read off CoNLL-U."""

from collections import Counter

from genderlens.corpus.conllu import parse_conllu


def treebank(*sentences, text=True):
    """CoNLL-U of sentences whose words are `form/lemma/tag`, with + between those that no space separates."""
    blocks = []
    for sentence in sentences:
        rows, written = [], ""
        for run in sentence.split():
            for place, word in enumerate(words := run.split("+"), 1):
                form, *rest = word.split("/")
                lemma, tag = [*rest, *[form, "X"][len(rest) :]]
                upos, _, features = tag.partition("|")
                misc = "_" if place == len(words) else "SpaceAfter=No"
                rows.append(f"{len(rows) + 1}\t{form}\t{lemma}\t{upos}\t_\t{features or '_'}\t_\t_\t_\t{misc}\n")
                written += form + " " * (place == len(words))
        blocks.append(f"# text = {written.strip()}\n" * text + "".join(rows) + "\n")
    return "".join(blocks)


def parsed(conllu):
    return list(parse_conllu(conllu.split("\n"), "the test's text", Counter()))


def words_and_tags(conllu):
    """The sentences without their comments, syntax and MISC."""
    return [(sentence.words, sentence.contractions) for sentence in parsed(conllu)]


_NOUNS = [
    "المدينة/مَدِينَة/NOUN|Gender=Fem",
    "الشركة/شَرِكَة/NOUN|Gender=Fem",
    "الكتاب/كِتَاب/NOUN|Gender=Masc",
    "الاسم/ٱِسم/NOUN|Gender=Masc",
    "الابن/ٱِبن/NOUN|Gender=Masc",
    "الاتحاد/ٱِتِّحَاد/NOUN|Gender=Masc",
]
ARABIC = [
    "رأى/رَأَى/VERB الحكومة/حُكُومَة/NOUN|Gender=Fem+.",
    *(f"رأى/رَأَى/VERB {noun} و/وَ/CCONJ+{noun}+." for noun in _NOUNS * 2),
]
"""As in UD Arabic-PUD, lemmas have vowel marks, and clitics are tokens with no space after them."""
