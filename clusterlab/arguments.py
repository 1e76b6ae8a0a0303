"""The flags of `clusterlab segment` and `clusterlab assign`. It imports no library, so --help is quick."""

import argparse
import csv
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from .terminal import say

READING = ("sheet", "encoding", "delimiter", "decimal", "skip_rows")
_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend", "metavar": "NAME"}


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # What is not given is not passed on, so the defaults are the function's own.
        super().__init__(argument_default=argparse.SUPPRESS, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        say(f"{self.prog}: {' '.join(message.split())}", sys.stderr)
        self.exit(2)


def _count_or_range(text: str) -> int | tuple[int, int]:
    if not (found := re.fullmatch(r"(\d+)(?:(?:-|\.\.|:|,)(\d+))?", text)):
        raise argparse.ArgumentTypeError(f"give a number such as 5, or a range such as 3-7; got {text!r}")
    return (int(found[1]), int(found[2])) if found[2] else int(found[1])


def share(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def comma_separated(text: str) -> list[str]:
    return next(csv.reader([text], skipinitialspace=True))


def _pairs(read: Callable[[str], Any], example: str) -> dict[str, Any]:
    """The arguments of a flag that gives a name a value, and can be repeated."""

    def pair(text: str) -> tuple[str, Any]:
        name, sign, value = text.rpartition("=")
        with suppress(ValueError):
            if sign:
                return name, read(value)
        raise argparse.ArgumentTypeError(f"write it as {example}; got {text!r}")

    return {"type": pair, "action": "append", "metavar": example}


def pipeline_parser() -> Parser:
    parser = Parser(prog="clusterlab")
    commands = parser.add_subparsers(dest="command", required=True)
    finding = commands.add_parser(
        "segment",
        description="Write a table's labelled rows, its saved segments, a report and a deck.",
        usage="%(prog)s FILE --out DIR [options]",
    )
    finding.set_defaults(parser=finding)
    add = finding.add_argument
    add("file", type=Path, metavar="FILE", help="any table that the app reads")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write in")
    add("-k", "--k", type=_count_or_range, help="the number of segments, or a range such as 3-7")
    add("--min-share", type=share, metavar="SHARE", help="the smallest segment allowed, such as 0.05 or 5%%")
    add("--columns", **_SEVERAL, help="the columns to cluster")
    add("--outcome", metavar="COLUMN", help="a yes/no or a number that the segments should differ in")
    add("--unguided", dest="guided", action="store_false", help="only rank the segments by the outcome")
    add("--ignoring", **_SEVERAL, help="columns that the outcome may not pick")
    add(
        "--examples",
        **_pairs(comma_separated, "SEGMENT=ROW,ROW"),
        help="a segment's name, and the names or IDs of a few rows that belong in it",
    )
    add("--later", type=Path, metavar="FILE", help="later rows: the deck and the report say what changed")
    add("--leave-out", **_SEVERAL, help="rows to leave out, by name")
    add("--clusterer", metavar="METHOD", help="a method to use, such as kmeans, ward, gmm or dbscan")
    add("--random-state", "--seed", type=int, metavar="N", help="the seed")

    add = finding.add_argument_group("preparing the columns").add_argument
    add("--kinds", **_pairs(str, "COLUMN=category"), help="what it holds: number, category, date, tags…")
    add("--roles", **_pairs(str, "COLUMN=clustered"), help="clustered, describing, ID or unused")
    add("--date-orders", **_pairs(str, "COLUMN=dmy"), help="dmy, mdy or ymd, where dates do not tell")
    add("--scaling", help="auto, none, z-score, min-max, robust or log")
    add("--missing", help="auto, skip or impute")
    add("--categories", **_SEVERAL, help="columns whose numbers are codes")
    add(
        "--orders",
        **_pairs(comma_separated, "COLUMN=LOW,MID,HIGH"),
        help="ordered words, from least to most",
    )
    add("--weights", **_pairs(float, "COLUMN=0.5"), help="how much a column counts")
    add("--curves", **_pairs(str, "COLUMN=log"), help="line, plain, log or bounded")

    add = finding.add_argument_group("one row for each ID, from a log or a table by year").add_argument
    add("--by", metavar="COLUMN", help="the ID that repeats")
    for role in ("date", "amount", "quantity", "order"):
        add(f"--{role}", metavar="COLUMN", help=f"the column of each line's {role}, or none")
    add("--as-of", metavar="DAY", help="the day that recency counts from")
    add("--level", help="mean or latest")
    add("--day-first", action=argparse.BooleanOptionalAction, help="whether 03/04/2024 is in April")
    add("--year-first", action=argparse.BooleanOptionalAction, help="whether 24-02-05 is in 2024")
    add("--keep-cancelled", action="store_true", help="count cancelled and failed orders too")
    add("--cancelled", **_SEVERAL, help="further words that mark an order as cancelled")
    add("--refunds", **_SEVERAL, help="further words that mark a line as a refund")
    add("--keep-far-dates", action="store_true", help="keep lines dated far from all the others")
    add("--keep-stand-in-ids", action="store_true", help="take an ID such as Guest for one person")
    add("--sum-every-line", action="store_true", help="also where an order's lines all have one amount")
    add("--rates", **_pairs(float, "EUR=1.08"), help="what one unit of each currency is worth")

    assigning = commands.add_parser("assign", description="Give new rows their segments, as a CSV file.")
    assigning.set_defaults(parser=assigning)
    assigning.add_argument("saved", type=Path, metavar="SAVED", help="a file of saved segments")
    assigning.add_argument("file", type=Path, metavar="FILE", help="the new rows")
    assigning.add_argument(
        "--out", type=Path, metavar="PATH", help="a file or folder; by default, the output"
    )

    for command in (finding, assigning):
        command.add_argument("--force", action="store_true", default=False, help="replace earlier results")
        add = command.add_argument_group("reading the file, where the guess is wrong").add_argument
        for name in READING:
            add(f"--{name.replace('_', '-')}", type=int if name == "skip_rows" else str)
    return parser
