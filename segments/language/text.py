"""Numbers and names as a reader would write them."""


def percent(share: float) -> str:
    return "<1%" if share < 0.005 else f"{share:.0%}"


def cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def spoken(column: str, longest: int = 70) -> str:
    """A column's name as a reader would write it, which also lets a line break within it."""
    return cut(column.replace("_", " "), longest)
