"""The one table of public names that have moved, and the import hook that serves their old paths."""

import re
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_ADAPTERS = "compatibility.adapters"

# An old module's names are sought in the modules after it, and `OLD=MODULE:NEW` gives one that changed. A name that is
# `CLASS.METHOD` is put back on its class. `~` stands for the adapters, which keep the old arguments and results.
MOVED = {
    **{f"corpus.{name}": f"corpus.tables.{name}" for name in ("columns", "delimited", "records", "workbooks")},
    **{f"corpus.{name}": f"corpus.dated.{name}" for name in ("dates", "ngrams")},
    **{f"corpus.{name}": f"corpus.running.{name}" for name in ("documents", "tei", "xmlstream")},
    **{f"diachronic.{name}": f"diachronic.measures.{name}" for name in ("axis", "bands", "direction")},
    **{f"diachronic.{name}": f"diachronic.change.{name}" for name in ("constant_drift", "linearised")},
    **{f"diachronic.{name}": f"diachronic.counts.{name}" for name in ("periods", "tallies")},
    **{f"diachronic.{name}": f"diachronic.inference.{name}" for name in ("likelihood", "smoothing")},
    "corpus.congress": "corpus.dated.congress read_congress=~",
    "corpus.dated": "corpus.dated.documents read_dated=~ read_dated_texts=~",
    "corpus.dated_files": "corpus.dated.folders read_dated_files=~ read_debates=~",
    "corpus.dated_tables": "corpus.dated.tables read_dated_table=~",
    "corpus.decoding": "CodePages=~",
    "corpus.formats": "corpus.running.documents",
    "corpus.nested": "corpus.files",
    "corpus.plain": "corpus.running.plain",
    "corpus.sotu": "corpus.dated.sotu read_sotu=~",
    "corpus.tables": "corpus.tables.lists",
    "corpus.wikipedia.links": "corpus.wikipedia.markup",
    "corpus.wikipedia.spans": "corpus.wikipedia.markup",
    "diachronic.associations": "diachronic.measures.associations correlate_occupations=~ measure_association=~",
    "diachronic.atlas": "diachronic.measures.explorer_index Atlas=diachronic.measures.explorer_index:ExplorerIndex "
    "chart_words=diachronic.measures.explorer_index:build_explorer_index",
    "diachronic.baselines": "diachronic.measures.baselines compare_baselines=~",
    "diachronic.chain": "testing.posterior",
    "diachronic.cooccurrence": "diachronic.counts.matrices",
    "diachronic.counting": "diachronic.counts.corpora",
    "diachronic.counts": "diachronic.counts.matrices diachronic.counts.texts testing.dated_text",
    "diachronic.generated": "testing.dated_text",
    "diachronic.inference.symmetry": "diachronic.inference.engine",
    "diachronic.negatives": "diachronic.inference.problem",
    "diachronic.ngram_counts": "diachronic.counts.ngrams",
    "diachronic.nulls": "diachronic.change.nulls judge_change=~",
    "diachronic.posterior": "testing.posterior",
    "diachronic.space": "diachronic.measures.space diachronic.counts.matrices Space.why_missing=~",
    "diachronic.tokens": "diachronic.counts.tokens diachronic.counts.texts",
    "diachronic.trajectories": "diachronic.measures.trajectories measure_bias=~",
    "embeddings.compiled": "compatibility.skipgram",
    "morphology.annotators.interface": "morphology.annotators.corpus",
    "morphology.conventions": "morphology.spelling",
    "morphology.leaks.overrides": "morphology.leaks.repair",
    "morphology.leaks.positions": "morphology.leaks.forms",
    "morphology.own_lexicon": "morphology.wordlists",
    "pipeline.models": "_load_pyfunc=~ model_writer=~",
    "pipeline.orchestration": "flows execution.flow",
    "pipeline.preparation": "workspace.preparation",
    "pipeline.profiles": "config.arguments PROFILES=~ FORMER_VALUES=~",
    "pipeline.settings": "studies.gender.settings STUDIES=~ Study=~ Params=~",
    "pipeline.workspace": "Workspace=studies.registry:open_workspace",
    "probing.assessment": "assess_vectors=~",
    "probing.holm": "probing.resampling",
    "probing.journal": "probing.sweep",
    "probing.own_experiments": "find_dimension=~ probe_nouns=~",
    "probing.positive_control": "probing.evidence",
    "probing.selected": "probing.mlp",
    "probing.transfer_probes": "probing.transfer",
    "probing.ultradense": "probing.dimension",
    "probing.verdict": "judge=~ sentence=studies.gender.report.sentences:verdict_sentence",
    "probing.verdict_settings": "probing.settings",
    "probing.windows": "probing.statistics",
}


def _look_up(old: str, name: str) -> Any:
    """Return what a name of an old module stands for today, with a warning that says where it is."""
    entries = [entry.rpartition("=") for entry in MOVED[old.removeprefix("genderlens.")].split()]
    places = {}
    if name == "__all__" or not name.startswith("__"):
        modules = (new for changed, _, new in reversed(entries) if not changed)
        places = {each: f"{new}:{each}" for new in modules for each in dir(import_module(f"genderlens.{new}"))}
        places |= {each: new.replace("~", f"{_ADAPTERS}:{each.split('.')[-1]}") for each, _, new in entries if each}
    if name == "__all__":
        return [each for each in {*places, *vars(sys.modules[old])} if each.isidentifier() and each[0] != "_"]
    if name not in places:
        raise AttributeError(f"module {old!r} has no attribute {name!r}")
    warnings.warn(f"{old}.{name} has moved to genderlens.{places[name]}.", DeprecationWarning, stacklevel=2)
    return resolve_name(f"genderlens.{places[name]}")


class _Hook(SourceFileLoader):
    """This finds the modules of the table, and gives them their old names whether or not they still have a file."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not (name.startswith("genderlens.") and name.removeprefix("genderlens.") in MOVED):
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = cls(name, spec.origin or "")
        return spec

    def exec_module(self, module: ModuleType) -> None:
        if self.path:
            super().exec_module(module)
        else:
            warnings.warn(f"{self.name} has moved. Each of its names says where.", DeprecationWarning, stacklevel=2)
        vars(module)["__getattr__"] = look_up = partial(_look_up, self.name)
        if method := re.search(r"(\w+)\.(\w+)=", MOVED[self.name.removeprefix("genderlens.")]):
            setattr(getattr(module, method[1]), method[2], property(lambda own: partial(look_up(method[0][:-1]), own)))


sys.meta_path.insert(0, _Hook)
