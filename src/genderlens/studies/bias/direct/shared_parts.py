"""The parts of a command's report that no followed term changes. Each is kept under the hash of all it is made from."""

import shutil
from argparse import Namespace
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import NamedTuple, cast

from matplotlib import rcParams

from genderlens.console import progress_bar
from genderlens.diachronic.embeddings import DynamicEmbeddings
from genderlens.diachronic.index.passages import quote_vocabulary
from genderlens.diachronic.measures.explorer_index import ExplorerIndex, build_explorer_index
from genderlens.diachronic.results import Passage
from genderlens.fingerprints import software
from genderlens.pipeline.environment import core_budget
from genderlens.report.drawing import figure_files, save_figure
from genderlens.storage import Format, Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.direct.cache import hash_arrays, kept_part
from genderlens.studies.bias.direct.command_line import command_line
from genderlens.studies.bias.question import Fitted, Text
from genderlens.studies.bias.report.figures.measures import CORPUS_KEYS, corpus_figures, term_figures
from genderlens.studies.bias.report.section import BiasSection
from genderlens.studies.bias.steps import EXPLORER_INDEX

_PASSAGES, _PASSAGES_FORMAT = "passages.json", Format("kept-passages", 1)


class Call(NamedTuple):
    """A call of `genderlens bias` had these `arguments`, and `fitted` this."""

    arguments: Namespace
    fitted: Fitted


class CachingSection(BiasSection):
    """This section of one corpus draws only the figures of its terms, if the folder `cache` has the others."""

    def __init__(self, summary: Json, indexing: Future[ExplorerIndex], cache: Path, call: Call | None = None) -> None:
        """The explorer quotes the text of the `call` that made the result, and repeats its command."""
        super().__init__(summary | {"command": call and command_line(call.arguments)})
        self._indexing, self._cache, self._passages = indexing, cache, None
        if call and (text := call.fitted.text):
            self._passages = _passages(summary["bias"], text, call.fitted.model.words, cache)

    @cached_property
    def explorer(self) -> list[Json]:
        """Wait for the index, which the page needs only after the figures are drawn."""
        (part,) = self.corpora
        self.indexes[part.bias["corpus"]["name"]] = replace(self._indexing.result(), passages=self._passages)
        return super().explorer

    def save_figures(self, folder: Path) -> Iterator[tuple[str, list[str]]]:
        (part,) = self.corpora
        shared = cast(BiasResult, {key: value for key, value in part.bias.items() if key in CORPUS_KEYS})

        def draw(new: Path) -> None:
            for name, figure in corpus_figures(shared["name"], shared).items():
                save_figure(figure, new, name)

        style = {key: str(rcParams[key]) for key in rcParams if key != "backend"}  # a user's matplotlibrc may set it
        identity = {"result": shared, "style": style, **software(corpus_figures, save_figure)}
        with kept_part(self._cache, identity, draw) as kept:
            shutil.copytree(kept / "figures", folder / "figures", dirs_exist_ok=True, copy_function=shutil.copyfile)
            names = sorted(path.stem for path in kept.glob("figures/*.svg"))
        yield from ((name, figure_files(name)) for name in names)
        for name, figure in term_figures(shared["name"], part.bias).items():
            yield name, save_figure(figure, folder, name)


def _passages(bias: BiasResult, text: Text, words: Sequence[str], folder: Path) -> dict[str, list[Passage]]:
    index, count, selection = text.index, bias["settings"]["bias.change.quotes"], bias["selection"]
    chosen = text.metadata.passing(selection["where"] if selection else {})
    reading = {key: value for key, value in bias["settings"].items() if key.startswith("bias.counts.")}
    arrays = hash_arrays([index.totals, index.document_starts, index.times, chosen])
    identity = {"corpus": [bias["corpus"], reading, index.about, arrays], "words": words, "count": count}

    def quote(new: Path) -> None:
        _PASSAGES_FORMAT.write(
            new / _PASSAGES, {"words": quote_vocabulary(index, words, count=count, documents=chosen)}
        )

    with kept_part(folder, identity | software(quote_vocabulary), quote) as kept:
        return cast(dict[str, list[Passage]], _PASSAGES_FORMAT.read(kept / _PASSAGES)["words"])


@contextmanager
def indexing_for_explorer(embeddings: DynamicEmbeddings, folder: Path) -> Iterator[Future[ExplorerIndex]]:
    """Find or make the index on the cores that the figures leave idle. Leaving the block early stops that work."""
    model, settings, pairs = embeddings.model, embeddings.settings, embeddings.pairs
    size, arrays = (
        len(model.words) - len(model.fit.get("folded", ())),
        (model.frequencies, model.vectors, model.nu, model.omega),
    )
    fit = [
        hash_arrays(period[:size] for each in arrays for period in each),
        model.words[:size],
        model.years,
        model.fit.get("isolated"),
    ]
    identity = {"fit": fit, "pairs": pairs, "settings": settings.model_dump(), **software(build_explorer_index)}
    left, threads = Event(), max(1, core_budget(None) - 1)

    def build(new: Path) -> None:
        with progress_bar("explorer") as show:

            def progress(done: int, total: int) -> None:
                if left.is_set():
                    raise CancelledError
                show(done, total)

            index = build_explorer_index(model, settings, pairs=pairs, progress=progress, threads=threads)
        index.save(new / EXPLORER_INDEX)

    def obtain() -> ExplorerIndex:
        with kept_part(folder, identity, build) as kept:
            known = ExplorerIndex.load(kept / EXPLORER_INDEX)
        if size == len(model.words) and {*known.words} <= {*model.words}:
            return known
        return build_explorer_index(model, settings, pairs=pairs, known=known)

    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(obtain)
        finally:
            left.set()
