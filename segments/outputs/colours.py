"""The segments' colours, which are those of the player (ui/web/player/theme.js)."""

PALETTE = ("0072b2", "e69f00", "009e73", "cc79a7", "56b4e9", "d55e00", "5b45b0", "999933", "882255", "44aa99")
DARK = ("3d9be0", "f0ad1f", "1fc295", "e08fbd", "a5dcfa", "f2762a", "a18ff2", "c9c94f", "d1528a", "7fd6c5")
_GREY = "808896"
BELOW, ABOVE = "2f7fd1", "e8742a"
STRONGEST = 2.0
"""The contrast, in standard deviations, that gets the deepest tint."""


def rgba(ink: str, alpha: float = 1) -> str:
    red, green, blue = bytes.fromhex(ink)
    return f"rgba({red},{green},{blue},{round(alpha, 3)})"


def digits(cluster: int, dark: bool = False) -> str:
    """Grey for -1."""
    return _GREY if cluster < 0 else (DARK if dark else PALETTE)[cluster % len(PALETTE)]


def colour(cluster: int, alpha: float = 1, dark: bool = False) -> str:
    return rgba(digits(cluster, dark), alpha)


def tint(contrast: float) -> str:
    """See-through, so that the page's own text colour can be read on it in either theme."""
    return rgba(*_tint(contrast))


def tint_on_white(contrast: float) -> str:
    """The same as six digits."""
    ink, alpha = _tint(contrast)
    return bytes(round(255 - alpha * (255 - part)) for part in bytes.fromhex(ink)).hex()


def _tint(contrast: float) -> tuple[str, float]:
    return ABOVE if contrast > 0 else BELOW, 0.7 * min(abs(contrast) / STRONGEST, 1)
