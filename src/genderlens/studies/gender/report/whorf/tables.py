"""The tables of the adjective test and the probe on all things."""

from collections.abc import Iterable, Iterator, Mapping

from genderlens.morphology.gender import FEMININE, MASCULINE
from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.report.table import Table, with_interval
from genderlens.storage import Json
from genderlens.studies.gender.report.names import GENDERS
from genderlens.studies.gender.report.sentences import data_note
from genderlens.studies.gender.report.whorf.sentences import ACROSS, Result, level
from genderlens.studies.gender.results import Language


def adjective_tests(whorf: Result, names: Mapping[str, str]) -> dict[str, Json]:
    """Return each language's adjective test and then those across languages, by the names of their rows."""
    across = {label: whorf[key] for key, label in ACROSS.items() if whorf[key]}
    return {names[code]: own for code, own in whorf["adjectives"].items()} | across


def adjective_table(tests: Mapping[str, Result]) -> Table:
    """Return a row for each test."""
    rows = []
    for name, result in tests.items():
        row, shares = {"language": name, "verdict": result["verdict"]}, result.get("rated_shares", {})
        for column, key in (("things", "things"), ("people", "persons"), ("neuter things", "neuters")):
            own = result.get(key, {})
            row |= with_interval(column, own.get("estimate"), (own["low"], own["high"]) if own else None)
        row |= {"margin": result["margin"], "Holm p": result["corrected_p_value"]}
        row |= {"nouns for things": result["things"]["nouns"], "nouns for people": result["persons"]["nouns"]}
        rows.append(row | {"rated, feminine": shares.get(FEMININE), "rated, masculine": shares.get(MASCULINE)})
    formats = dict.fromkeys(("things", "people", "neuter things"), "+z.3f") | {"margin": ".3f", "Holm p": ".2g"}
    formats |= {"nouns for things": ",", "nouns for people": ",", "rated, feminine": ".0%", "rated, masculine": ".0%"}
    headings = {group: f"gap, {group}" for group in ("things", "people", "neuter things")}
    headings |= {"rated, feminine": "rated (f)", "rated, masculine": "rated (m)"}
    legend = (
        "A gap is the mean rating of the adjectives of feminine (or neuter) nouns, less that of masculine nouns. "
        f"{_brackets(tests.values())}“Rated” is the share of the things' adjectives that have a rating, which should "
        "not differ by gender."
    )
    if ACROSS["by_concept"] in tests:
        legend += " “Same concept” compares only translations of one concept, and so holds meaning fixed most closely."
    title = "Do feminine and masculine nouns attract different adjectives?"
    return Table("adjectives", title, rows, formats, ("language", "verdict", *formats), headings, legend=legend)


def _brackets(tests: Iterable[Result]) -> str:
    return next((f"Brackets hold {level(test['alpha'])} intervals. " for test in tests if "alpha" in test), "")


def paper_accuracy(language: Language) -> float | None:
    """Return the balanced accuracy of the paper's probe in `neutral`, unless it is withheld."""
    verdict = language["verdicts"].get(NEUTRAL)
    return verdict["balanced_accuracy"] if verdict and not data_note(language) else None


def whorf_tables(whorf: Result, languages: Mapping[str, Language]) -> Iterator[Table]:
    """Yield the results of both tests, and then the concepts and nouns behind them."""
    names = {code: language["name"] for code, language in languages.items()}
    yield adjective_table(adjective_tests(whorf, names))
    yield things_table(whorf["things"], languages)
    concepts = dict.fromkeys(row["concept"] for rows in whorf["translations"].values() for row in rows)
    rows = [
        {"concept": concept, "language": names[code], **row, "commonest": ", ".join(row["commonest"])}
        for concept in concepts
        for code, own in whorf["translations"].items()
        for row in own
        if row["concept"] == concept
    ]
    formats = {"tokens": ",", "adjectives": ",", "score": ".2f"}
    headings = {"tokens": "uses", "adjectives": "rated adjectives", "score": "mean rating"}
    header: tuple[str, ...] = ("concept", "language", "word", "gender", *formats, "commonest")
    title = "The words of data/translations.tsv, with their rated adjectives"
    yield Table("translations", title, rows, formats, header, headings | {"commonest": "commonest adjectives"})
    rows = sorted(whorf["concepts"], key=lambda row: -row["adjectives"])
    title = "The concepts that are feminine in one language and masculine in another"
    header = ("synset", "concept", "feminine", "masculine", "class", "adjectives", "gap")
    yield Table(
        "differing-concepts", title, rows, {"adjectives": ",", "gap": "+z.2f"}, header, headings, shown=header[1:]
    )
    for code, nouns in whorf["nouns"].items():
        rows = [dict(zip(nouns, cells, strict=True)) for cells in zip(*nouns.values(), strict=True)]
        title, header = f"{names[code]}: every noun of both tests", tuple(nouns) or ("word", "gender")
        yield Table(f"{code}-nouns", title, rows, formats, header, headings, {"probe's answer": GENDERS})


def things_table(things: Mapping[str, list[Json]], languages: Mapping[str, Language]) -> Table:
    """Return a row for each language's probes on all things."""
    rows = []
    for code, tests in things.items():
        for test in tests:
            shown = test if test["tested"] else {}
            row = {"language": languages[code]["name"], "condition": test["condition"], "things": test["part"]}
            row |= {"verdict": test["verdict"], "nouns": test["nouns"]}
            row |= with_interval("within classes", shown.get("balanced_accuracy"), shown.get("interval"))
            row |= {"Holm p": shown.get("corrected_p_value"), "class and frequency": shown.get("baseline")}
            row["contexts alone"] = shown.get("plain_accuracy")
            is_beside = (test["condition"], test["part"]) == (NEUTRAL, "all")
            rows.append(row | {"paper's probe": paper_accuracy(languages[code]) if is_beside else None})
    formats = dict.fromkeys(("within classes", "class and frequency", "contexts alone", "paper's probe"), ".1%")
    formats |= {"nouns": ",", "Holm p": ".4f"}
    columns = ["language", "condition", "things", "verdict", "nouns", "within classes", "Holm p"]
    columns += ["class and frequency", "contexts alone"]
    headings = {"things": "which nouns", "within classes": "balanced accuracy"}
    headings |= {"class and frequency": "class and frequency alone"}
    legend = (
        "Balanced accuracy is taken among nouns of one wordnet class and band of frequency, where chance is 50%. "
        f"{_brackets(test for tests in things.values() for test in tests)}The last two columns hold nothing fixed, and "
        "compare a guess that reads no text with one that reads nothing else. The text as written has agreement, and "
        "shows that the probe works. A row without a score has too little text, or too few nouns of one gender."
    )
    title, header = "Do contexts give away the gender of nouns for things?", (*columns, "paper's probe")
    return Table("things", title, rows, formats, header, headings, shown=columns, legend=legend)
