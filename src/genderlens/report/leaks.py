"""The leak audit, and what the repair changes, as tables and a sentence."""

from collections.abc import Iterator

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.report.names import in_language
from genderlens.report.summary import data_note, headline
from genderlens.report.table import Table
from genderlens.report.tables import withhold
from genderlens.storage import Json

_NAMED = 3
_COUNTS = dict.fromkeys(("count", "masculine neighbours", "feminine neighbours"), ",")


def margin_removed(language: Json) -> float | None:
    """The share of the lead of `forms` over the majority class that `neutral` lacks, and at most all of it."""
    probes = {result["condition"]: result["probe"] for result in headline(language)}
    if data_note(language) or not {"forms", NEUTRAL} <= probes.keys():
        return None
    forms, majority = probes["forms"]["accuracy"], probes["forms"]["majority"]
    return min(1.0, (forms - probes[NEUTRAL]["accuracy"]) / (forms - majority)) if forms > majority else None


def audit_sentence(name: str, audit: Json) -> str:
    count, share = (audit["metrics"][key] for key in ("leaking_paradigms", "leaking_share"))
    if not count:
        return f"{in_language(name)}, the audit finds no lemma that still carries agreement."
    worst = ", ".join("/".join(each["lemma"] for each in leak["lemmas"][:2]) for leak in audit["leaks"][:_NAMED])
    return (
        f"{in_language(name)}, the lemmas of {count} paradigm{'s' * (count > 1)} still carry agreement, "
        f"in {share:.2%} of the tokens (worst: {worst})."
    )


def leak_tables(gender: Json) -> Iterator[Table]:
    audited = {code: language for code, language in gender.items() if "audit" in language}
    yield _repair_table(audited)
    rows = [
        {"language": language["name"], "kind": kind, "tokens": count, "share": count / language["corpus"]["tokens"]}
        for language in audited.values()
        for kind, count in language["audit"]["kinds"].items()
    ]
    yield Table("leak-kinds", "The tokens affected by each kind of leak", rows, {"tokens": ",", "share": ".3%"})
    for code, language in audited.items():
        audit = language["audit"]
        rows = [
            {"merged as": leak["token"], "lemma": entry["lemma"], "kind": entry["kind"], **_uses(entry)}
            for leak in audit["leaks"]
            for entry in leak["lemmas"]
        ]
        yield Table(f"{code}-leaks", f"{language['name']}: lemmas that still carry agreement", rows, _COUNTS)
        rows = [{"token": each["token"], "leaning": each["leaning"], **_uses(each)} for each in audit["suspects"]]
        title = f"{language['name']}: tokens that still lean to one gender after the repair"
        yield Table(f"{code}-suspects", title, rows, _COUNTS | {"leaning": "+.1f"})


def _uses(entry: Json) -> Json:
    return {
        "count": entry["count"],
        "forms": ", ".join(f"{form} ({count:,})" for form, count in entry["forms"].items()),
        "masculine neighbours": entry["masculine"],
        "feminine neighbours": entry["feminine"],
        "examples": "\n".join(entry["examples"]),
    }


def _repair_table(gender: Json) -> Table:
    scores = ("majority", "forms", "lemmata", NEUTRAL)
    rows = []
    for language in gender.values():
        probes = {result["condition"]: result["probe"] for result in headline(language)}
        verdicts, audit = language["verdicts"], language["audit"]["metrics"]
        row = {
            "language": language["name"],
            "majority": next(iter(probes.values()))["majority"],
            **{condition: probes.get(condition, {}).get("accuracy") for condition in scores[1:]},
            "margin removed": margin_removed(language),
            "without repair": verdicts.get("lemmata", {}).get("verdict"),
            "with repair": verdicts.get(NEUTRAL, {}).get("verdict"),
            "leaking paradigms": audit["leaking_paradigms"],
            "tokens leaking": audit["leaking_share"],
            "tokens changed": audit["changed_share"],
        }
        rows.append(withhold(row, language, scores))
    formats = (
        dict.fromkeys(scores, ".1%")
        | dict.fromkeys(("tokens leaking", "tokens changed"), ".2%")
        | {"margin removed": ".0%", "leaking paradigms": ","}
    )
    return Table("repair", "Test accuracy and the verdict, without the repair and with it", rows, formats)
