"""Numbers and names as a reader would write them."""


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    return "<1%" if 1e-9 < share < 0.005 else ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:z.0%}"


def cut(text: str, longest: int) -> str:
    """Between words, unless the first alone is too long."""
    if len(text) <= longest:
        return text
    return (text[:longest].rpartition(" ")[0].rstrip(" ,;:·") or text[: longest - 1]) + "…"


def opening(text: str) -> str:
    """With a capital, unless its first word has a spelling of its own, as pH does."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text


def spoken(column: str, longest: int = 70) -> str:
    """A column's name as a reader would write it, which also lets a line break within it."""
    return cut(column.replace("_", " "), longest)
