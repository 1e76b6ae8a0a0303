"""The segments' colours, which are those of the player (ui/web/player/theme.js)."""

PALETTE = (
    *("0072b2", "e69f00", "009e73", "cc79a7", "56b4e9", "d55e00"),
    *("5b45b0", "999933", "882255", "44aa99", "7a4a1e", "9bd42a"),
)
DARK = (
    *("3d9be0", "f0ad1f", "1fc295", "e08fbd", "a5dcfa", "f2762a"),
    *("a18ff2", "c9c94f", "d1528a", "7fd6c5", "b98a5e", "8fe03c"),
)
_GREY, _SHADE = "808896", "66738a"
BELOW, ABOVE = "2f7fd1", "e8742a"
"""For a fall and a rise, in figures that show no segments."""
STRONGEST = 1.5
"""The contrast, in standard deviations, that gets the deepest shade, and below which there is none."""


def rgba(ink: str, alpha: float = 1) -> str:
    red, green, blue = bytes.fromhex(ink)
    return f"rgba({red},{green},{blue},{round(alpha, 3)})"


def digits(position: int, dark: bool = False) -> str:
    """Of a position in the palette. Grey for -1."""
    return _GREY if position < 0 else (DARK if dark else PALETTE)[position % len(PALETTE)]


def colour(position: int, alpha: float = 1, dark: bool = False) -> str:
    return rgba(digits(position, dark), alpha)


def tint(contrast: float) -> str:
    """A grey that deepens as values rise, since any hue would be taken for a segment's.

    It is see-through, so that the page's own text colour can be read on it in either theme.
    """
    return rgba(_SHADE, _depth(contrast))


def tint_on_white(contrast: float) -> str:
    """The same as six digits."""
    return bytes(round(255 - _depth(contrast) * (255 - part)) for part in bytes.fromhex(_SHADE)).hex()


def _depth(contrast: float) -> float:
    return 0.62 * min(max((contrast / STRONGEST + 1) / 2, 0), 1) ** 1.6
