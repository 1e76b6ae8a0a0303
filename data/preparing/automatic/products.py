"""Columns that are a count times another column, as an amount is of quantity and price."""

from collections.abc import Iterator

import numpy as np

from ..recipe import Floats

_MOST_COLUMNS, _LARGEST_COUNT = 30, 30
"""Among more columns, or with a larger median, a count's steps do not show."""
_ROWS, _FEWEST_ROWS = 300, 10
_ROUNDING = 0.02


def products(sample: Floats) -> Iterator[tuple[int, int, int]]:
    """The position of each product, of its count and of its other factor. Gaps are NaN.

    A product tells nothing new. Beside its factor it lays the rows out in a stripe for each value of the
    count, and the stripes would pass for groups.
    """
    if sample.shape[1] > _MOST_COLUMNS:
        return
    for at, count in enumerate(sample.T):
        known = count[~np.isnan(count)]
        if not len(known) or (known % 1).any() or np.median(known) > _LARGEST_COUNT:
            continue
        rows = sample[count > 1][:_ROWS]
        whole, factor = rows[:, :, None], rows[:, None, :]
        # Times 0 or 1, any column is a product.
        telling = ~np.isnan(whole) & (factor != 0) & (np.abs(factor - 1) > 2 * _ROUNDING)
        fits = telling & (np.abs(whole - factor * rows[:, at, None, None]) <= _ROUNDING * np.abs(whole))
        is_product = fits.sum(axis=0) >= np.maximum(0.9 * telling.sum(axis=0), _FEWEST_ROWS)
        for product, other in np.argwhere(is_product).tolist():
            yield product, at, other
