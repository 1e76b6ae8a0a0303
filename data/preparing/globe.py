"""Latitude and longitude as kilometres, so that distances are true at the poles and across the date line."""

from dataclasses import dataclass

import numpy as np

from algorithms.common import Floats

_RADIUS = 6371.0
_REGION = np.radians(60)
"""Up to this far from its centre, a flat map stretches no distance by more than about a fifth."""


@dataclass(frozen=True)
class Place:
    """A region is laid flat around its centre (azimuthal equidistant). The whole world keeps its depth."""

    rules: tuple[int, ...]
    """Positions in the recipe: of the latitude, of the longitude and, for the whole world, of the depth."""
    centre: tuple[float, float] = (0.0, 0.0)

    def to_kilometres(self, degrees: Floats) -> Floats:
        """From latitudes and longitudes to north, east and perhaps depth."""
        # Not a matrix product, whose rounding would depend on the other rows.
        north, east, up = (_directions(degrees)[:, None, :] * self._axes()).sum(axis=2).T
        if len(self.rules) == 3:
            return _RADIUS * np.column_stack([north, east, 1 - up])
        arc = np.arctan2(np.hypot(north, east), up)
        bearing = np.arctan2(east, north)
        return _RADIUS * np.column_stack([arc * np.cos(bearing), arc * np.sin(bearing)])

    def to_degrees(self, kilometres: Floats) -> Floats:
        local = kilometres / _RADIUS
        if len(self.rules) == 3:
            local[:, 2] = 1 - local[:, 2]
        else:
            arc = np.hypot(*local.T)
            local = np.column_stack([local * np.sinc(arc / np.pi)[:, None], np.cos(arc)])
        return _degrees(local @ self._axes())

    def _axes(self) -> Floats:
        latitude, longitude = self.centre
        return _directions(np.array([(latitude + 90, longitude), (0, longitude + 90), self.centre]))


def centre_of(degrees: Floats) -> tuple[tuple[float, float], bool]:
    """The middle of some places, in whole degrees, and whether they spread beyond one region."""
    directions = _directions(degrees)
    centre = np.rint(_degrees(directions.mean(axis=0, keepdims=True)))
    is_far = directions @ _directions(centre)[0] < np.cos(_REGION)
    return (float(centre[0, 0]), float(centre[0, 1])), bool(is_far.mean() > 0.02)


def _directions(degrees: Floats) -> Floats:
    latitude, longitude = np.radians(degrees).T
    across = np.cos(latitude)
    return np.column_stack([across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)])


def _degrees(directions: Floats) -> Floats:
    x, y, z = directions.T
    return np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))
