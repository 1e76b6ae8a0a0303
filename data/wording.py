"""Pieces of the sentences that notes and errors are made of."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shown(number: float) -> str:
    return f"{number:,.0f}" if 1e4 <= abs(number) < 1e15 else f"{number:,.4g}"


def quoted(text: object, longest: int = 40) -> str:
    words = " ".join(str(text)[: 10 * longest].split())
    return f"“{words if len(words) <= longest else words[: longest - 1] + '…'}”"


def listed(items: Sequence[str], most: int = 4, joint: str = "and") -> str:
    shown = list(items) if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} {joint} {shown[-1]}"


def named(names: Sequence[str], most: int = 4) -> str:
    return listed([quoted(name) for name in names], most)
