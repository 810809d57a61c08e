"""The treebanks and the tables from which a command learned a language's agreement, for the methods paragraph."""

from collections.abc import Sequence

from genderlens.datasets.catalogue import MERGES, OVERRIDES
from genderlens.report.sources import Source, table_source
from genderlens.studies.bias.direct.indexing import GrammarFiles
from genderlens.workspace.inputs import Inputs, shown_name
from genderlens.workspace.layout import Workspace


def grammar_sources(
    workspace: Workspace, inputs: Inputs, grammar: GrammarFiles | None, *, own_treebanks: bool
) -> dict[str, list[Source]]:
    """Return them by the roles that they have in a workspace's stage."""
    if not grammar:
        return {}

    def titled(names: Sequence[str]) -> list[Source]:
        return [{"title": inputs.catalogue.datasets[name].title} for name in names]

    sources: dict[str, list[Source]] = {"train": [{"title": shown_name(path)} for path in grammar.training]}
    if grammar.entry and not own_treebanks:
        sources = {"train": titled(grammar.entry.train), "gold": titled(grammar.entry.further)}
    for role, pattern, path in (("overrides", OVERRIDES, grammar.overrides), ("merges", MERGES, grammar.merges)):
        name = pattern.format(grammar.code)
        sources[role] = [table_source(name, path, workspace.seeds.get(name))] if path else []
    return sources
