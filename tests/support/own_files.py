"""The files that the manual's examples name, small and generated."""

import gzip

import numpy as np

from genderlens.config.yamlfile import format_yaml, read_yaml
from genderlens.corpus.conllu import format_conllu
from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.morphology.wordlists import read_concepts
from genderlens.semantics.synthetic import rating_rows, wordnet_rows
from genderlens.storage import write_table
from genderlens.studies.registry import open_workspace
from support.forms import delimited, workbook
from support.handmade import PAIRS, dated_table

YEARS = list(range(2000, 2006))


def write_own_files(root, *, sentences=300):
    """A NorthEuraLex that has the generated language as Catalan stands in for the public one."""
    language = _language(root)
    genders = [(noun.lemma, noun.gender) for noun in language.nouns]
    vectors = np.random.default_rng(0).normal(size=(len(genders), 6))
    vectors[1::2, 0] += 3
    rows = [" ".join([word, *map(str, row)]) + "\n" for (word, _), row in zip(genders, vectors, strict=True)]
    forms = [("Language_ID", "Concept_ID", "Word_Form"), *(("cat", *entry) for entry in language.wordlist.items())]
    speeches = [row.split(",") for row in dated_table(YEARS, shift_at=3).splitlines()[1:]]
    files = {
        "speeches.xlsx": workbook(
            [["Council speeches"], ["Year", "Text"], *([int(year), text] for year, text in speeches)]
        ),
        "pairs.csv": delimited([("male", "female"), *PAIRS], ";"),
        "noticies.txt": "".join(
            " ".join(token for token, _ in sentence.tokens()) + "\n" for sentence in language.sentences(sentences)
        ),
        "cc.ca.300.vec.gz": gzip.compress("".join(rows).encode()),
        "inanimate.csv": delimited([("word", "gender"), *genders[:60]]),
        "train.csv": delimited([("word", "gender"), *genders[60:]]),
        "data/forms.tsv": delimited(forms, "\t"),
        "data/catalogue.yaml": "# Mine\n"
        + format_yaml(
            {"datasets": {"northeuralex": {"title": "Forms", "holds": ["wordlist"], "path": "data/forms.tsv"}}}
        ),
        "UD_Catalan-AnCora/README.md": "About.",
        "UD_Catalan-AnCora/.git/HEAD": "ref",
    }
    for part, size in (("train", 400), ("dev", 50), ("test", 60)):
        files[f"UD_Catalan-AnCora/ca_ancora-ud-{part}.conllu"] = "".join(map(format_conllu, language.sentences(size)))
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    write_wordnets(root)


def write_wordnets(root):
    """The generated language's wordnet also stands in for the English one, so no public wordnet has an address."""
    language = _language(root)
    for name in ("wn-data-cat.tab", "english.tab"):
        write_table(root / name, wordnet_rows(language))
    write_table(root / "ratings.csv", rating_rows(language))
    (root / "translations.csv").write_text(f"concept,ca,de\nkey,{language.nouns[0].lemma},der Schlüssel\n", "utf-8")
    catalogue = read_yaml(path := root / "data/catalogue.yaml")
    for name, holds, file in (("wiktionary-en", "wordnet", "english.tab"), ("glasgow-norms", "ratings", "ratings.csv")):
        catalogue["datasets"][name] = {"title": name, "holds": [holds], "path": file}
    path.write_text(format_yaml(catalogue), "utf-8")


def _language(root):
    concepts = read_concepts(open_workspace(root).input_or_default("data/concepts.tsv"))[:60]
    return SyntheticLanguage(SyntheticSettings(extra_nouns=80), concepts)
