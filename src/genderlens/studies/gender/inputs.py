"""The gender study's small tables in data/, which users may edit."""

from pathlib import Path

from genderlens.config.yamlfile import write_if_changed
from genderlens.datasets.catalogue import Catalogue
from genderlens.errors import InputError
from genderlens.studies.gender.settings import GenderSettings

CONCEPTS = "data/concepts.tsv"
OVERRIDES, MERGES, OWN_NOUNS = "data/overrides/{}.tsv", "data/merges/{}.tsv", "data/nouns/{}.tsv"
"""Each takes a language's code."""

_SEED = Path(__file__).with_name("seed")
SEEDS = {f"data/{path.relative_to(_SEED).as_posix()}": path for path in sorted(_SEED.rglob("*.tsv"))}


def check_inputs(gender: GenderSettings, catalogue: Catalogue, root: Path) -> None:
    """Read every table, and start those that a language lacks."""
    from genderlens.morphology.leaks.repair import read_merges
    from genderlens.morphology.wordlists import read_concepts, read_gendered_words, read_overrides, respelling

    read_concepts(root / CONCEPTS)
    models = gender.stanza.models
    if models and gender.annotator != "builtin" and ("${" in models or not (root / models).is_dir()):
        raise InputError(
            f"gender.stanza.models cannot be {models!r}: it must be a folder, without ${{ in its name. "
            "Mend the path, or set it to null to download Stanza's models."
        )
    readers = {OVERRIDES: read_overrides, OWN_NOUNS: read_gendered_words, MERGES: read_merges}
    for code in gender.corpora:
        language = catalogue.languages[code]
        for pattern, read in readers.items():
            if not (path := root / pattern.format(code)).exists():
                write_if_changed(path, "word\ttoken\n" if pattern == MERGES else "word\tgender\n")
            read(path, respell=respelling(language.spelling, language.nouns))
