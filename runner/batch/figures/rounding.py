"""Rounds a figure for people without carrying it over a line that matters, such as a gate or 100%."""

from collections.abc import Iterable


def rounded(value: float, places: int, boundaries: Iterable[float] = ()) -> str:
    """The value to so many decimal places, or more where it would seem to reach or cross a boundary."""
    sides = {boundary: _side(value, boundary) for boundary in boundaries}
    for more in range(places, 16):
        text = f"{value:z.{more}f}"
        if all(_side(float(text), boundary) == side for boundary, side in sides.items()):
            return text
    return repr(value)


def percent(rate: float, boundaries: Iterable[float] = ()) -> str:
    """A percentage such as `41.5%`. 2,499 of 2,500 is `99.96%`, never `100.0%`."""
    return rounded(rate, 1, (0, 100, *boundaries)) + "%"


def _side(value: float, boundary: float) -> int:
    return (value > boundary) - (value < boundary)
