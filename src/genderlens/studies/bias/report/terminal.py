"""What a run and `genderlens bias` print of one corpus."""

from genderlens.report.terminal import format_table
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report import sentences
from genderlens.studies.bias.report.tables import bias_results, word_changes


def format_bias(bias: BiasResult) -> str:
    """Return the results without their warnings. Sentences are not wrapped."""
    title = f"Bias over time: {bias['name']} ({bias['corpus']['tokens']:,} tokens); positive is {bias['poles'][1]}"
    tables = [format_table(table) for table in (bias_results(bias), word_changes(bias)) if table.rows]
    lines = sentences.direction_sentences(bias) + sentences.occupation_sentences(bias)
    lines += sentences.association_sentences(bias) + sentences.baseline_sentences(bias)
    return "\n".join([title, *tables, *(f"  {line}" for line in lines)])
