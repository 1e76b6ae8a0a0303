"""A short Python script that reproduces a page's labels."""

from collections.abc import Sequence
from typing import Any

from .dataset import Dataset, prepare_arguments
from .decisions import AUTO
from .literals import keywords
from .preparing import Prepared
from .sources import Drawing, ExampleSource, Source, Upload
from .summarising import Summarised

_TEMPLATE = '''"""Reproduces labels from Cluster Lab, and writes them to a new CSV file in the current folder.

To install what it needs, get Cluster Lab's source and run this in its folder: python -m pip install .
"""

import sys
from pathlib import Path

try:
    from clusterlab import algorithms, data
    from clusterlab.data import examples
except ImportError:
    try:
        import algorithms
        import data
        from data import examples
    except ImportError:
        sys.exit("Cluster Lab is not installed. In the folder with its source, run: python -m pip install .")

{table}
prepared = data.{prepare}(table, {arguments})
X = prepared.X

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
table = data.read_table(path.read_bytes(), path.name, data.{options!r})"""
_LINES = """lines = out.with_stem(f"{{out.stem}}-lines")
lines.write_bytes(data.labelled_csv(table, prepared, labels{names}, lines=True))
print(f"Wrote {{lines.resolve()}}: every line with its cluster.", file=sys.stderr)
"""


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
        return f"table = data.read_table({source.content!r}, {source.name!r}, data.{source.options!r})"
    return _FINDING.format(name=source.name, options=source.options)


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


def reproducing_script(dataset: Dataset, code: str, names: Sequence[str] = ()) -> str:
    """`code` turns `X` into `labels`, and `names` has one for each cluster."""
    arguments = prepare_arguments(dataset.source, dataset.table, dataset.preparation)
    # An outcome picks its columns again, since it also has to hold out the same rows.
    prepare = "prepare_for_outcome" if dataset.prepared.outcome else "prepare"
    if not dataset.prepared.outcome:
        arguments |= {"columns": list(dataset.prepared.chosen), "scaling": dataset.prepared.scaling}
        arguments |= _spelt_out(dataset.prepared, dict(dataset.preparation.curves))
    named = f", names={list(names)!r}" if names else ""
    code = f"import sklearn\n\n{code}" if "sklearn." in code else code
    table, lines, preparation = _table_code(dataset), "", dataset.preparation
    if isinstance(dataset.table, Summarised):
        table += f"\ntable = data.one_row_each(table, data.{dataset.table.plan.by!r})"
        lines = _LINES.format(names=named)
    if preparation.leave_out:
        table += f"\ntable = data.without_names(table, {preparation.leave_out!r}, {preparation.row_names!r})"
    return _TEMPLATE.format(
        table=table, prepare=prepare, arguments=keywords(arguments), code=code, names=named, lines=lines
    )
