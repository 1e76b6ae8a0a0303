"""`clusterlab segment` and `clusterlab assign`, which need no browser."""

import sys
from collections.abc import Collection, Iterable
from dataclasses import fields
from inspect import signature
from pathlib import Path
from typing import Any

from algorithms import UserError
from algorithms.common import check_choice
from data import By, ReadOptions, Table, read_table
from data.files import read_file, write_files
from data.summarising import Summarised
from data.wording import counted
from lab.catalog import METHODS
from segments import load, segment
from segments.outputs.workbook import rows_csv
from segments.saving import SUFFIX

from .arguments import READING, comma_separated
from .terminal import say

_ENDINGS = ("-segments.csv", "-segments-lines.csv", SUFFIX, "-segments.html", "-segments.pptx")


def run(given: dict[str, Any]) -> None:
    """With the parsed flags. Raises ValueError or OSError with the cause."""
    if given["command"] == "segment":
        _segment(given)
    else:
        _assign(given)


def _among(given: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if name in names}


def _read(path: Path, given: dict[str, Any]) -> Table:
    return read_table(read_file(path), path.name, ReadOptions(**_among(given, READING)))


def _options(given: dict[str, Any], table: Table) -> dict[str, Any]:
    """The arguments of `segment`."""
    options = _among(given, signature(segment).parameters)
    for name in options.keys() & {"kinds", "roles", "date_orders", "orders", "weights", "curves", "examples"}:
        options[name] = dict(options[name])
    for name in options.keys() & {"columns", "categories", "ignoring"}:
        parts = ([each] if each in table.frame else comma_separated(each) for each in options[name])
        options[name] = [column for each in parts for column in each]
    if of_log := _among(given, [each.name for each in fields(By)]):
        if "by" not in options:
            flag = next(iter(of_log)).replace("_", "-")
            raise UserError(f"--{flag} needs --by, the column whose IDs repeat.")
        chosen: dict[str, Any] = {name: None if each == "none" else each for name, each in of_log.items()}
        options["by"] = By(options["by"], **chosen)
    if "clusterer" in options:
        check_choice("--clusterer", options["clusterer"], METHODS)
        entry, k = METHODS[options["clusterer"]], options.pop("k", None)
        made = [entry.arguments(each, given.get("random_state", 0), len(table.frame)) for each in (k, 0)]
        if isinstance(k, tuple) or (k is None and made[0] != made[1]):
            raise UserError(f"{entry.name} needs one number of segments, such as --k 4.")
        assert entry.estimator
        options["clusterer"] = entry.estimator(**made[0])
    return options


def _check_free(paths: Iterable[Path], given: dict[str, Any]) -> None:
    inputs = _among(given, ("file", "saved", "later")).values()
    for path in filter(Path.exists, paths):
        if any(each.exists() and path.samefile(each) for each in inputs) or not path.is_file():
            raise UserError(f"--out would overwrite {path}. Choose another name.")
        if not given["force"]:
            raise UserError(f"{path} is there already. Choose another --out, or add --force to replace it.")


def _segment(given: dict[str, Any]) -> None:
    folder, names = given["out"], [given["file"].stem + ending for ending in _ENDINGS]
    if folder.is_file():
        raise UserError(f"--out must be a folder, and {folder} is a file.")
    _check_free((folder / name for name in names), given)
    table = _read(given["file"], given)
    later = _read(given["later"], given) if "later" in given else None
    found = segment(table, **_options(given, table))
    changes = found.compare(later) if later else None
    contents = (
        rows_csv(found.analysis, found.names),
        rows_csv(found.analysis, found.names, lines=True) if isinstance(found.table, Summarised) else None,
        found.to_bytes(),
        found.report(changes=changes).encode(),
        found.slides(changes=changes),
    )
    files = dict(zip(names, contents, strict=True))
    folder.mkdir(parents=True, exist_ok=True)
    write_files(folder, files)
    written = [f"Wrote {folder / name}" for name, content in files.items() if content is not None]
    say("\n".join([repr(found), *written]), sys.stdout)


def _assign(given: dict[str, Any]) -> None:
    if out := given.get("out"):
        out = out if out.suffix and not out.is_dir() else out / f"{given['file'].stem}-assigned.csv"
        _check_free([out], given)
    segments, table = load(given["saved"]), _read(given["file"], given)
    assigned = segments.assign(table)
    content = segments.assigned_csv(table, assigned)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_files(out.parent, {out.name: content})
    elif sys.stdout.isatty():
        say(content.decode("utf-8-sig").rstrip(), sys.stdout)
    else:
        sys.stdout.buffer.write(content)
    summary = (
        f"Assigned {assigned['cluster'].count():,} of {counted(len(assigned), 'row')}: "
        f"{assigned['filled'].sum():,} despite a missing value, and "
        f"{assigned['unlike'].sum():,} unlike any segment."
    )
    rows = segments.rows_of(table)
    assert isinstance(rows, Table)
    say("\n".join(dict.fromkeys([*table.warnings, *rows.warnings, summary])), sys.stderr)
