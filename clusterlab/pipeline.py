"""`clusterlab segment` and `clusterlab assign`, which need no browser."""

import argparse
import csv
import re
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import fields
from inspect import signature
from pathlib import Path
from typing import Any, NoReturn

from algorithms import UserError
from data import By, ReadOptions, Table, read_table
from data.summarising import Summarised
from data.wording import counted
from lab.catalog import METHODS
from segments import load, segment
from segments.outputs.saving import SUFFIX
from segments.outputs.workbook import rows_csv

_READING = ("sheet", "encoding", "delimiter", "decimal", "skip_rows")
_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # What is not given is not passed on, so the defaults are the function's own.
        super().__init__(argument_default=argparse.SUPPRESS, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.split())}\n")


def _count_or_range(text: str) -> int | tuple[int, int]:
    if not (found := re.fullmatch(r"(\d+)(?:(?:-|\.\.|:|,)(\d+))?", text)):
        raise argparse.ArgumentTypeError(f"give a number such as 5, or a range such as 3-7; got {text!r}")
    return (int(found[1]), int(found[2])) if found[2] else int(found[1])


def share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def _words(text: str) -> list[str]:
    return next(csv.reader([text], skipinitialspace=True))


def _of_column(read: Callable[[str], Any], example: str) -> dict[str, Any]:
    """The arguments of a flag that gives a column a value, and can be repeated."""

    def pair(text: str) -> tuple[str, Any]:
        column, sign, value = text.rpartition("=")
        with suppress(ValueError):
            if sign:
                return column, read(value)
        raise argparse.ArgumentTypeError(f"write it as {example}; got {text!r}")

    return {"type": pair, "action": "append", "metavar": example}


def _parser() -> _Parser:
    parser = _Parser(prog="clusterlab")
    commands = parser.add_subparsers(required=True)
    finding = commands.add_parser(
        "segment",
        description="Write a table's labelled rows, its saved segments, a report and a deck.",
        usage="%(prog)s FILE --out DIR [options]",
    )
    finding.set_defaults(run=_segment, parser=finding)
    add = finding.add_argument
    add("file", type=Path, metavar="FILE", help="any table that the app reads")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write in")
    add("-k", "--k", type=_count_or_range, help="the number of segments, or a range such as 3-7")
    add("--min-share", type=share, metavar="SHARE", help="the smallest segment allowed, such as 0.05 or 5%%")
    add("--columns", **_SEVERAL, help="the columns to cluster")
    add("--outcome", metavar="COLUMN", help="a yes/no or a number that the segments should differ in")
    add("--unguided", dest="guided", action="store_false", help="only rank the segments by the outcome")
    add("--ignoring", **_SEVERAL, help="columns that the outcome may not pick")
    add("--later", type=Path, metavar="FILE", help="later rows: the deck and the report say what changed")
    add("--leave-out", **_SEVERAL, help="rows to leave out, by name")
    add(
        "--clusterer",
        choices=[key for key, each in METHODS.items() if each.estimator],
        help="a method to use",
    )
    add("--random-state", "--seed", type=int, metavar="N", help="the seed")

    add = finding.add_argument_group("preparing the columns").add_argument
    add("--scaling", help="auto, none, z-score, min-max, robust or log")
    add("--missing", help="auto, skip or impute")
    add("--categories", **_SEVERAL, help="columns whose numbers are codes")
    add("--orders", **_of_column(_words, "COLUMN=LOW,MID,HIGH"), help="ordered words, from least to most")
    add("--weights", **_of_column(float, "COLUMN=0.5"), help="how much a column counts")
    add("--curves", **_of_column(str, "COLUMN=log"), help="line, log or bounded")

    add = finding.add_argument_group("one row for each ID, from a log or a table by year").add_argument
    add("--by", metavar="COLUMN", help="the ID that repeats")
    for role in ("date", "amount", "quantity", "order"):
        add(f"--{role}", metavar="COLUMN", help=f"the column of each line's {role}, or none")
    add("--as-of", metavar="DAY", help="the day that recency counts from")
    add("--level", help="mean or latest")
    add("--day-first", action=argparse.BooleanOptionalAction, help="whether 03/04/2024 is in April")

    assigning = commands.add_parser("assign", description="Give new rows their segments, as a CSV file.")
    assigning.set_defaults(run=_assign, parser=assigning)
    assigning.add_argument("saved", type=Path, metavar="SAVED", help=f"a file that ends in {SUFFIX}")
    assigning.add_argument("file", type=Path, metavar="FILE", help="the new rows")
    assigning.add_argument(
        "--out", type=Path, metavar="PATH", help="a file or folder; by default, the output"
    )

    for command in (finding, assigning):
        add = command.add_argument_group("reading the file, where the guess is wrong").add_argument
        for name in _READING:
            add(f"--{name.replace('_', '-')}", type=int if name == "skip_rows" else str)
    return parser


def run(arguments: Sequence[str]) -> None:
    given = vars(_parser().parse_args(arguments))
    try:
        given["run"](given)
    except ValueError as error:
        given["parser"].error(str(error))
    except OSError as error:
        given["parser"].error(f"{error.filename or 'The output'}: {error.strerror}.")


def _among(given: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if name in names}


def _read(path: Path, given: dict[str, Any]) -> Table:
    return read_table(path.read_bytes(), path.name, ReadOptions(**_among(given, _READING)))


def _options(given: dict[str, Any], table: Table) -> dict[str, Any]:
    """The arguments of `segment`."""
    options = _among(given, signature(segment).parameters)
    for name in options.keys() & {"orders", "weights", "curves"}:
        options[name] = dict(options[name])
    for name in options.keys() & {"columns", "categories", "ignoring"}:
        parts = ([each] if each in table.frame else _words(each) for each in options[name])
        options[name] = [column for each in parts for column in each]
    if roles := _among(given, [each.name for each in fields(By)]):
        if "by" not in options:
            raise UserError(
                f"--{next(iter(roles)).replace('_', '-')} needs --by, the column whose IDs repeat."
            )
        chosen: dict[str, Any] = {role: None if each == "none" else each for role, each in roles.items()}
        options["by"] = By(options["by"], **chosen)
    if "clusterer" in options:
        entry, k = METHODS[options["clusterer"]], options.pop("k", None)
        made = [entry.arguments(each, given.get("random_state", 0), len(table.frame)) for each in (k, 0)]
        if isinstance(k, tuple) or (k is None and made[0] != made[1]):
            raise UserError(f"{entry.name} needs one number of segments, such as --k 4.")
        assert entry.estimator
        options["clusterer"] = entry.estimator(**made[0])
    return options


def _segment(given: dict[str, Any]) -> None:
    if given["out"].is_file():
        raise UserError(f"--out must be a folder, and {given['out']} is a file.")
    table, stem = _read(given["file"], given), given["file"].stem
    later = _read(given["later"], given) if "later" in given else None
    found = segment(table, **_options(given, table))
    changes = found.compare(later) if later else None
    files = {
        f"{stem}-segments.csv": rows_csv(found.analysis, found.names),
        f"{stem}{SUFFIX}": found.to_bytes(),
        f"{stem}-segments.html": found.report(changes=changes).encode(),
        f"{stem}-segments.pptx": found.slides(changes=changes),
    }
    if isinstance(found.table, Summarised):
        files[f"{stem}-segments-lines.csv"] = rows_csv(found.analysis, found.names, lines=True)
    given["out"].mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (given["out"] / name).write_bytes(content)
    said = "\n".join([repr(found), *(f"Wrote {given['out'] / name}" for name in files)])
    # A console may lack the letters of a name.
    print(said.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))


def _assign(given: dict[str, Any]) -> None:
    segments, table, out = load(given["saved"]), _read(given["file"], given), given.get("out")
    content, assigned = segments.assigned_csv(table), segments.assign(table)
    if out is None:
        sys.stdout.buffer.write(content)
    else:
        out = out if out.suffix and not out.is_dir() else out / f"{given['file'].stem}-assigned.csv"
        if out.exists() and (out.samefile(given["file"]) or out.samefile(given["saved"])):
            raise UserError(f"--out would overwrite {out}. Choose another name.")
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(content)
    counts = f"{assigned['cluster'].count():,} of {counted(len(assigned), 'row')}"
    print(
        *table.warnings,
        f"Assigned {counts}; {assigned['unlike'].sum():,} unlike any segment.",
        sep="\n",
        file=sys.stderr,
    )
