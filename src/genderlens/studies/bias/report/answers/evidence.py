"""What was tested in a corpus and what passed. The answers, their figures and the findings all read it from here."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from genderlens.diachronic.results import Corrected, Search
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import changes_of, contrasts_of, searches_of, sign_of
from genderlens.studies.bias.report.terms import is_invalid, quoted


class Tested(NamedTuple):
    """This is the change of a term or a category, or its difference between two groups."""

    key: str
    is_category: bool
    result: Corrected

    @property
    def name(self) -> str:
        """Return how a sentence names it."""
        return f"the category {quoted(self.key)}" if self.is_category else quoted(self.key)

    @property
    def survives(self) -> bool | None:
        """Tell whether every refit found it again. It is None without refits, or without a finding."""
        return cast(bool | None, self.result.get("robust"))


class Evidence(NamedTuple):
    """One corpus has this evidence on one question: what was `asked` about, and any `search` of its vocabulary."""

    bias: BiasResult
    asked: list[Tested]
    search: Search | None

    @property
    def tested(self) -> list[Tested]:
        """Return what could be tested, the least p-value first."""
        tested = (own for own in self.asked if own.result["p_value"] is not None)
        return sorted(tested, key=lambda own: own.result["p_value"] or 0)

    @property
    def shown(self) -> list[Tested]:
        """Return what passed its test after correction, the least p-value first."""
        return [own for own in self.tested if sign_of(own.result)]

    @property
    def terms(self) -> list[str]:
        """Return the names of the terms and categories that could be tested."""
        return list(dict.fromkeys(own.name for own in self.asked if own.result["p_value"] is not None))

    @property
    def searched(self) -> int:
        """Return how many words the search took in."""
        return self.search["words"] if self.search else 0

    @property
    def discovered(self) -> list[str]:
        """Return the words that the search found, the largest estimate first."""
        return list(dict.fromkeys(own["word"] for own in self.search["found"])) if self.search else []

    @property
    def false_discovery_rate(self) -> float:
        return discovery["fdr"] if (discovery := self.bias.get("discovery")) else 0

    @property
    def obstacle(self) -> str:
        """Say why nothing could be tested."""
        if reasons := dict.fromkeys(str(own.result.get("reason")) for own in self.asked):
            return "; ".join(f"a term {why}" if why.startswith(("has", "occurs", "needs")) else why for why in reasons)
        if not self.bias.get("resampling"):
            return "a saved model has no text to test it on"
        return "no word is used widely enough" if self.search else "no term was followed"


def changes_in(bias: BiasResult) -> Evidence:
    """Return a corpus's evidence on change over time."""
    kinds = changes_of(bias).items()
    asked = [Tested(key, kind == "categories", change) for kind, changes in kinds for key, change in changes.items()]
    return Evidence(bias, asked, searches_of(bias).get("changing"))


def differences_in(bias: BiasResult) -> Evidence:
    """Return a corpus's evidence on differences between its groups."""
    asked = [Tested(own.key, own.is_category, own.contrast) for own in contrasts_of(bias)]
    return Evidence(bias, asked, searches_of(bias).get("differing"))


def change_evidence(corpora: Iterable[BiasResult]) -> list[Evidence]:
    """Return the evidence on change of each corpus about whose words something may be claimed."""
    return [changes_in(bias) for bias in corpora if "axis" in bias and not is_invalid(bias)]


def group_evidence(corpora: Iterable[BiasResult]) -> list[Evidence]:
    """Return the evidence on groups of each corpus that has any, and about whose words something may be claimed."""
    return [differences_in(bias) for bias in corpora if bias.get("groups") and not is_invalid(bias)]


def leading(found: Sequence[Evidence]) -> Evidence:
    """Return the first corpus in which something is shown, or else the first in which something was tested."""
    return max(found, key=lambda own: (bool(own.shown or own.discovered), bool(own.tested or own.searched)))


def widest_end(results: Iterable[Corrected]) -> float:
    """Return the size of the largest effect that lies within one of the intervals."""
    return max(abs(end or 0) for own in results for end in (own["low"], own["high"]))
