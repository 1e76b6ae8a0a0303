"""A short Python script that reproduces a page's labels."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from data import ReadOptions
from data.dataset import Dataset, prepare_arguments
from data.preparing.decisions import AUTO
from data.preparing.prepared import Prepared
from data.sources import Drawing, ExampleSource, Source, Upload
from data.summarising import Summarised

from .literals import keywords

_TEMPLATE = '''"""Reproduces labels from Cluster Lab, and writes them to a new CSV file in the current folder.

To install what it needs, get Cluster Lab's source and run this in its folder: python -m pip install .
"""

import sys
from pathlib import Path

try:
    from clusterlab import {first}, {second}
    from clusterlab.data import examples
except ImportError:
    try:
        import {first}
        import {second}
        from data import examples
    except ImportError:
        sys.exit("Cluster Lab is not installed. In the folder with its source, run: python -m pip install .")

{table}
{preparing}
{code}

out, copy = Path("clustered.csv"), 1
while out.exists():
    copy += 1
    out = Path(f"clustered-{{copy}}.csv")
out.write_bytes(data.labelled_csv(table, prepared, labels{names}))
{lines}print(f"Wrote {{out.resolve()}}: {{len(labels)}} rows clustered.", file=sys.stderr)
'''
_FINDING = """# The file is given on the command line, or lies beside this script or in this folder.
name = {name!r}
places = [Path(given) for given in sys.argv[1:2]] or [Path(__file__).parent / name, Path(name)]
path = next((place for place in places if place.is_file()), None)
if path is None:
    sys.exit(f"There is no file {{places[0]}}. Put it there, or give its path: python {{sys.argv[0]}} PATH")
table = data.read_table(path.read_bytes(), path.name, {options})"""
_LINES = """lines = out.with_stem(f"{{out.stem}}-lines")
lines.write_bytes(data.labelled_csv(table, prepared, labels{names}, lines=True))
print(f"Wrote {{lines.resolve()}}: every line with its cluster.", file=sys.stderr)
"""
_DECIDED_OPTIONS = ("encoding", "delimiter", "decimal", "sheet", "header")
_MODEL = """# The model holds the preparation, the segments and your edits. Nothing is searched for.
model = segments.Model.from_text({text!r})
found = segments.FoundSegments.from_model(table, model)
prepared, labels = found.prepared, found.clusters"""


def model_code(text: str) -> str:
    """Python that labels `table` by the model of this text."""
    return _MODEL.format(text=text)


def embeds_rows(source: Source) -> bool:
    """Whether the script has to carry the rows, since the user has no file of them."""
    return isinstance(source, Drawing) or (isinstance(source, Upload) and source.typed)


def _table_code(dataset: Dataset) -> str:
    # Users' text enters the script only through repr, so it can never become code.
    source = dataset.source
    if isinstance(source, ExampleSource):
        rows = f"examples.EXAMPLES[{source.name!r}].rows({source.size}, {source.noise}, {source.seed})"
        return f"table = data.table_from_frame({rows}, {dataset.table.name!r})"
    if isinstance(source, Drawing):
        content = dataset.table.frame.to_csv(index=False).encode()
        return f"table = data.read_table({content!r}, 'drawing.csv', data.ReadOptions(header=True))"
    if source.typed:
        return (
            f"table = data.read_table({source.content!r}, {source.name!r}, {_options_code(source, dataset)})"
        )
    return _FINDING.format(name=source.name, options=_options_code(source, dataset))


def _options_code(source: Upload, dataset: Dataset) -> str:
    """The user's options, and how the file was decoded. Where its table ends is left open, as it may grow."""
    decided = {name: getattr(dataset.as_read.options, name) for name in _DECIDED_OPTIONS}
    options, usual = asdict(source.options) | decided, asdict(ReadOptions())
    named = {name: value for name, value in options.items() if value != usual[name] or name == "rules"}
    return f"data.ReadOptions({keywords(named)})"


def _spelt_out(prepared: Prepared, curves: dict[str, str]) -> dict[str, Any]:
    """The automatic weights and logs, so that the script shows them and its reader can change them."""
    if prepared.scaling != AUTO or any(each.kind == "one unit" for each in prepared.decisions):
        return {}
    rules = prepared.recipe.rules
    choices = {
        "weights": {rule.column: rule.weight for rule in rules},
        "curves": curves | {rule.column: "log" for rule in rules if rule.curve == "log"},
    }
    return {name: each for name, each in choices.items() if each}


def _preparing_code(dataset: Dataset) -> str:
    arguments = prepare_arguments(dataset.source, dataset.table, dataset.preparation)
    # An outcome picks its columns again, since it also has to hold out the same rows.
    prepare = "prepare_for_outcome" if dataset.prepared.outcome else "prepare"
    if not dataset.prepared.outcome:
        arguments |= {"columns": list(dataset.prepared.chosen), "scaling": dataset.prepared.scaling}
        arguments |= _spelt_out(dataset.prepared, dict(dataset.preparation.curves))
    return f"prepared = data.{prepare}(table, {keywords(arguments)})\nX = prepared.X\n"


def reproducing_script(dataset: Dataset, code: str, names: Sequence[str] = ()) -> str:
    """`code` is from `model_code`, or else turns `X` into `labels`. `names` has one for each cluster."""
    has_model = "segments.Model" in code
    first, second = ("data", "segments") if has_model else ("algorithms", "data")
    named = f", names={list(names)!r}" if names else ""
    if not has_model and "sklearn." in code:
        code = f"import sklearn\n\n{code}"
    table, lines, preparation = _table_code(dataset), "", dataset.preparation
    if isinstance(dataset.table, Summarised):
        table += f"\ntable = data.one_row_each(table, data.{dataset.table.plan.by!r})"
        lines = _LINES.format(names=named)
    if preparation.leave_out:
        table += f"\ntable = data.without_names(table, {preparation.leave_out!r}, {preparation.row_names!r})"
    if preparation.only:
        table += f"\ntable = data.preparing.leaving_out.{preparation.only!r}.applied(table)"
    return _TEMPLATE.format(
        first=first,
        second=second,
        table=table,
        preparing="" if has_model else _preparing_code(dataset),
        code=code,
        names=named,
        lines=lines,
    )
