"""A short Python script that reproduces a page's labels."""

from collections.abc import Mapping
from typing import Any

from .dataset import Dataset, prepare_arguments
from .sources import Drawing, ExampleSource, Source, Upload

_TEMPLATE = '''"""Reproduces labels from Cluster Lab. Run it where that is installed, or in its folder."""

import sys
from pathlib import Path

try:
    from clusterlab import algorithms, data
    from clusterlab.data import examples
except ImportError:
    import algorithms
    import data
    from data import examples

{table}
prepared = data.prepare(table, {arguments})
X = prepared.X

{code}

out = Path("clustered.csv")
out.write_bytes(data.labelled_csv(table, prepared, labels))
print(f"Wrote {{out}}: {{len(labels)}} rows clustered.", file=sys.stderr)
'''


def keywords(arguments: Mapping[str, Any]) -> str:
    """Plain values as the keyword arguments of a call."""
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())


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
    return (
        f"path = Path(sys.argv[1] if len(sys.argv) > 1 else {source.name!r})\n"
        f"table = data.read_table(path.read_bytes(), path.name, data.{source.options!r})"
    )


def reproducing_script(dataset: Dataset, code: str) -> str:
    """`code` turns `X` into `labels`."""
    arguments = prepare_arguments(dataset.source, dataset.table, dataset.preparation)
    arguments |= {"columns": list(dataset.prepared.columns), "scaling": dataset.prepared.scaling}
    return _TEMPLATE.format(table=_table_code(dataset), arguments=keywords(arguments), code=code)
