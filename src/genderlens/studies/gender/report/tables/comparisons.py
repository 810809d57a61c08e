"""The headline results of all languages, beside the paper's."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from genderlens.report.table import NOTE, Table, interval_cells
from genderlens.storage import Json
from genderlens.studies.gender.report import published
from genderlens.studies.gender.report.names import CONDITIONS, first_seed, measures_note, seeds_of
from genderlens.studies.gender.report.sentences import data_note, noise_note
from genderlens.studies.gender.report.tables import embeddings
from genderlens.studies.gender.results import Experiments, Language
from genderlens.studies.gender.rules import coverage
from genderlens.studies.gender.steps.experiments import run_name


def comparison_tables(gender: Mapping[str, Language]) -> Iterator[Table]:
    """Yield the tables of the headline results, the corpora's coverage, and the choice of windows."""
    yield headline_results(gender)
    yield _rho_table(gender)
    yield _most_gendered_table(gender)
    yield _coverage_table(gender)
    scores = ("dev_accuracy", "accuracy", "majority", "rho")
    rows = [
        embeddings.withhold({"embedding": run_name(result), **split}, language, scores)
        for language in gender.values()
        for result in language["headline"].values()
        if "windows" in result
        for split in result["splits"]
    ]
    formats = embeddings.SELECTION_FORMATS | {"window": "d", "rho": "z.2f"}
    header = ("embedding", "split", "window", "depth", "width", "nonlinearity", "epoch", *scores)
    title = "The window and network that each split chose on its dev half"
    yield Table("window-selections", title, rows, formats, header, legend=first_seed(gender.values()))


def headline_results(gender: Mapping[str, Language]) -> Table:
    """Return a row for each condition, or a single one for a language with too little data."""
    rows = []
    for code, language in gender.items():
        note = data_note(language)
        own = [
            embeddings.result_row(code, result)
            | {"splits by window": _windows(result), NOTE: None}
            | interval_cells("accuracy", language["accuracy_intervals"].get(result["condition"]))
            | embeddings.rho_cells("rho", language, result)
            | embeddings.verdict_cells(language, result)
            for result in language["headline"].values()
        ]
        rows += [dict.fromkeys(own[0]) | {"embedding": code, NOTE: note}] if note else own
    shown = ["embedding", "verdict", "balanced accuracy", "Holm p"]
    shown += ["accuracy", "p", "majority", "splits by window", NOTE]
    legend = "".join(f"Brackets hold {embeddings.level_name(first)} intervals. " for first in [*gender.values()][:1])
    legend += measures_note(gender.values()) or "A large p does not show that there is no effect."
    chosen = filter(None, (row["splits by window"] for row in rows))
    windows = {text: re.sub(r"w(\d+):(\d+)", r"\1 (\2×)", text.replace(" ", ", ")) for text in chosen}
    return Table(
        "headline-results",
        "Kann's test: the verdict on each version of the text, beside the paper's measure",
        rows,
        embeddings.RESULT_FORMATS,
        headings=embeddings.paper_headings(gender) | {"splits by window": "windows chosen"},
        labels={"splits by window": windows},
        shown=shown,
        legend=legend,
    )


def _windows(result: Experiments) -> str | None:
    chosen = Counter(split.get("window") for split in result["splits"])
    return " ".join(f"w{window}:{chosen[window]}" for window in result.get("windows", ())) or None


def _rho_table(gender: Mapping[str, Language]) -> Table:
    conditions = list(dict.fromkeys(condition for each in gender.values() for condition in each["headline"]))
    rows = []
    for code, language in gender.items():
        results = language["headline"]
        row, ends = Json(language=language["name"]), Json()
        for condition in conditions:
            row[condition] = results[condition]["dimension"]["rho"] if condition in results else None
            row[f"published {condition}"] = published.RHO.get(code, {}).get(condition)
            ends |= embeddings.rho_cells(condition, language, results.get(condition))
        rows.append(embeddings.withhold(row, language, conditions) | ends)
    formats = {f"{prefix}{condition}": "z.2f" for condition in conditions for prefix in ("", "published ")}
    headings = {key: CONDITIONS[key] for key in conditions}
    headings |= {f"published {key}": f"Kann: {CONDITIONS[key]}" for key in conditions}
    legend = f"An interval is that of one test half, and so is cautious. {first_seed(gender.values())}".rstrip()
    title = "Rho between the gender dimension and gender (Kann's Table 4)"
    return Table("rho", title, rows, formats, headings=headings, legend=legend)


def _most_gendered_table(gender: Mapping[str, Language]) -> Table:
    rows: list[Json] = []
    blank = dict.fromkeys(("language", "condition", "most feminine", "most masculine", NOTE))
    for code, language in gender.items():
        row = blank | {"language": language["name"]}
        if note := data_note(language):
            rows.append(row | {NOTE: note})
            continue
        for result in language["headline"].values():
            condition = result["condition"]
            noise = noise_note(result["dimension"], language["alpha"], seeds=seeds_of([language]))
            cells = embeddings.gendered_cells(result, noise)
            rows.append(row | {"condition": condition, **cells})
            if paper := published.MOST_GENDERED.get(code, {}).get(condition):
                sides = {f"most {side}": nouns for side, nouns in paper.items()}
                rows.append(row | {"condition": f"{condition}, published", **sides})
    labels = CONDITIONS | {f"{key}, published": f"Kann: {name}" for key, name in CONDITIONS.items()}
    legend = f"Kann lists such nouns only for two versions of the Spanish text. {first_seed(gender.values())}".rstrip()
    title = "The most gendered held-out nouns, with their true gender (Kann's Table 3)"
    return Table("most-gendered", title, rows, header=list(blank), labels={"condition": labels}, legend=legend)


def _coverage_table(gender: Mapping[str, Language]) -> Table:
    rows = []
    for language in gender.values():
        lexicon = language["lexicon"]
        concepts = f"{lexicon['concepts_covered']} of {lexicon['concepts']}" if "concepts" in lexicon else None
        row = {
            "language": language["name"],
            "corpus": language["corpus"]["name"].replace("+", " + "),
            "annotator": embeddings.ANNOTATORS[language["annotator"]],
            "tokens": language["corpus"]["tokens"],
            "training nouns": lexicon["training_nouns"],
            "evaluation nouns": lexicon["evaluation_nouns"],
        }
        rows.append(row | {"coverage": coverage(lexicon), "concepts": concepts, NOTE: data_note(language)})
    formats = dict.fromkeys(("tokens", "training nouns", "evaluation nouns"), ",") | {"coverage": ".0%", "concepts": ""}
    titles = {row["corpus"]: each["corpus"]["title"] for row, each in zip(rows, gender.values(), strict=True)}
    legend = (
        "The probe learns from the training nouns, and is scored on the evaluation nouns, which come from a word list. "
        "Coverage is the share of that list, neuters aside, that could be evaluated."
    )
    return Table("coverage", "The corpus and its nouns", rows, formats, labels={"corpus": titles}, legend=legend)
