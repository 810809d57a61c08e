"""The leak audit, and what the repair changes, as tables."""

from collections.abc import Iterator, Mapping, Sequence

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.report.table import Table
from genderlens.storage import Json
from genderlens.studies.gender.report.names import CONDITIONS, VERDICTS, measures_note
from genderlens.studies.gender.report.sentences import data_note, probes_of
from genderlens.studies.gender.report.tables.embeddings import withhold
from genderlens.studies.gender.results import Audit, Language, Uses

_COUNTS = dict.fromkeys(("count", "masculine neighbours", "feminine neighbours"), ",")
_USES = ("count", "forms", "masculine neighbours", "feminine neighbours", "examples")
_REASONS = {
    "paradigm": "forms of one lemma in a treebank",
    "gap": "a lemma for each gender",
    "alternation": "a regular alternation",
    "first_part": "the first part agrees",
    "elision": "a dropped letter",
    "contraction": "a contraction",
    "override": "data/merges",
}


def margin_removed(language: Language) -> float | None:
    """Return the share of the lead of `forms` over the majority class that `neutral` lacks, at most 1."""
    probes = probes_of(language)
    if data_note(language) or not {"forms", NEUTRAL} <= probes.keys():
        return None
    forms, majority = probes["forms"]["accuracy"], probes["forms"]["majority"]
    return min(1.0, (forms - probes[NEUTRAL]["accuracy"]) / (forms - majority)) if forms > majority else None


def leak_tables(gender: Mapping[str, Language]) -> Iterator[Table]:
    """Yield the repair's effect, the kinds of leak, and each audited language's leaks, suspects and merges."""
    audited = {code: (language, audit) for code, language in gender.items() if (audit := language["audit"])}
    yield _repair_table(list(audited.values()))
    rows = [
        {"language": language["name"], "kind": kind, "tokens": count, "share": count / language["corpus"]["tokens"]}
        for language, audit in audited.values()
        for kind, count in audit["kinds"].items()
    ]
    title, header = "The tokens affected by each kind of leak", ("language", "kind", "tokens", "share")
    yield Table("leak-kinds", title, rows, {"tokens": ",", "share": ".3%"}, header, {"share": "share of the corpus"})
    for code, (language, audit) in audited.items():
        rows = [
            {"merged as": leak["token"], "lemma": entry["lemma"], "kind": entry["kind"], **_uses(entry)}
            for leak in audit["leaks"]
            for entry in leak["lemmas"]
        ]
        title = f"{language['name']}: lemmas that still carry agreement"
        yield Table(f"{code}-leaks", title, rows, _COUNTS, ("merged as", "lemma", "kind", *_USES))
        rows = [{"token": each["token"], "leaning": each["leaning"], **_uses(each)} for each in audit["suspects"]]
        title = f"{language['name']}: words that still lean to one gender after the repair"
        yield Table(
            f"{code}-suspects",
            title,
            rows,
            _COUNTS | {"leaning": "+.1f"},
            ("token", "leaning", *_USES),
            {"token": "word", "leaning": "leaning (+ is feminine)"},
        )
        if merges := language.get("merges"):
            rows = [
                each | {"reasons": "; ".join(map(_REASONS.__getitem__, each["reasons"].split()))} for each in merges
            ]
            yield Table(
                f"{code}-merges",
                f"{language['name']}: every merge of the repair",
                rows,
                _COUNTS,
                headings={"token": "merged as"},
            )


def _uses(entry: Uses) -> Json:
    return {
        "count": entry["count"],
        "forms": ", ".join(f"{form} ({count:,})" for form, count in entry["forms"].items()),
        "masculine neighbours": entry["masculine"],
        "feminine neighbours": entry["feminine"],
        "examples": "\n".join(entry["examples"]),
    }


def _repair_table(audited: Sequence[tuple[Language, Audit]]) -> Table:
    scores = ("majority", "forms", "lemmata", NEUTRAL)
    rows = []
    for language, found in audited:
        probes = probes_of(language)
        verdicts, audit = {key: own["verdict"] for key, own in language["verdicts"].items()}, found["metrics"]
        row = {
            "language": language["name"],
            "majority": next(iter(probes.values()))["majority"],
            **{condition: probes[condition]["accuracy"] if condition in probes else None for condition in scores[1:]},
            "margin removed": margin_removed(language),
            "without repair": verdicts.get("lemmata"),
            "with repair": verdicts.get(NEUTRAL),
            "leaking paradigms": audit["leaking_paradigms"],
            "tokens leaking": audit["leaking_share"],
            "tokens changed": audit["changed_share"],
        }
        rows.append(withhold(row, language, scores))
    formats = dict.fromkeys(scores, ".1%") | dict.fromkeys(("tokens leaking", "tokens changed"), ".2%")
    formats |= {"margin removed": ".0%", "leaking paradigms": ","}
    verdict_columns = {"without repair": "verdict, all lemmatised", "with repair": "verdict, agreement removed"}
    headings = CONDITIONS | verdict_columns | {"margin removed": "lead removed"}
    legend = (
        "The lead is that of the text as written over always guessing the commoner gender. "
        f"{measures_note(language for language, _ in audited)}"
    )
    title, labels = (
        "Plain accuracy and the verdict, before and after the repair",
        dict.fromkeys(verdict_columns, VERDICTS),
    )
    return Table("repair", title, rows, formats, ("language", *formats), headings, labels, legend=legend.rstrip())
