"""Names what a result was made from in words and sizes, which a comparison of runs can show beside their hashes."""

from pathlib import Path

from genderlens.corpus.tables.lists import read_table
from genderlens.datasets.catalogue import MERGES, OVERRIDES, OWN_NOUNS
from genderlens.morphology.wordlists import LEXICON_COLUMNS
from genderlens.pipeline.dvc.files import dvc_hash
from genderlens.pipeline.records import Record, StageResults, producer
from genderlens.storage import Json

_LARGEST_TABLE = 1_000_000
_MOST_LISTED = 200
_WORD_LISTS = {
    Path(OVERRIDES).parent: ("overrides", LEXICON_COLUMNS),
    Path(OWN_NOUNS).parent: ("own_nouns", LEXICON_COLUMNS),
    Path(MERGES).parent: ("merges", ("word", "token")),
}
"""By their folder, these are the name and the columns of the lists in which users correct a language."""


def dataset_titles(lineage: StageResults, record: Record) -> str:
    """Name the datasets that a stage read: a public or generated one by its title, and a user's by its file."""
    sources = {each.stage for each in lineage.records if not any(map(producer, each.inputs))}
    titles = []
    for path in record.inputs:
        if not (stage := producer(path)):
            titles += [] if Path(path).parent in (Path("data"), *_WORD_LISTS) else [Path(path).name]
        elif stage in sources and (name := stage.partition("-")[2]) in lineage.titles:
            titles.append(lineage.titles[name])
    return "; ".join(dict.fromkeys(titles))


def small_tables(root: Path, record: Record) -> list[str]:
    """Return the user's small tables that a stage read, if they are still as it read them."""
    tables = (path for path in record.inputs if path.startswith("data/") and path.endswith(".tsv"))
    small = (path for path in tables if (root / path).is_file() and (root / path).stat().st_size <= _LARGEST_TABLE)
    return [path for path in small if dvc_hash(root / path) == record.inputs[path]]


def word_list_params(lineage: StageResults, record: Record) -> Json:
    """Return the size and the entries of each word list that a stage read. One that was edited since is left out."""
    params: Json = {}
    for path in small_tables(lineage.root, record):
        if known := _WORD_LISTS.get(Path(path).parent):
            name, columns = known
            entries = sorted({" ".join(cells).strip() for _, cells in read_table(lineage.root / path, columns)})
            more = f" and {len(entries) - _MOST_LISTED} more" if len(entries) > _MOST_LISTED else ""
            params |= {f"{name}_count": len(entries), name: ", ".join(entries[:_MOST_LISTED]) + more or "none"}
    return params
