"""A map's symmetry, for users and in words."""

from typing import NamedTuple

from .. import _core


class Symmetry(NamedTuple):
    group: str  # "C1" for none; such as "D7", "T", "O" or "I"; or "helical".
    order: int  # Of the main axis.
    axis: tuple[float, float, float]  # Its direction.
    centre: tuple[float, float, float]  # A point on every axis, in angstroms.
    rise: float  # Of a helix, in angstroms.
    twist: float  # In degrees; positive for a right-handed helix.
    correlation: float  # Of the map with its mates, the least.

    @classmethod
    def of(cls, prepared: _core.PreparedMap) -> "Symmetry":
        found = prepared.symmetry
        (a, b, c), (x, y, z) = found.axis, found.centre
        steps = found.rise, found.twist
        return cls(found.group, found.order, (a, b, c), (x, y, z), *steps, found.correlation)

    def __str__(self) -> str:
        if self.group == "C1":
            return "no symmetry"
        what = f"{self.group} symmetry"
        if self.rise:
            what += f" with a rise of {self.rise:.2f} A and a twist of {self.twist:.2f} degrees"
            if self.order > 1:
                what += f", and C{self.order}"
        axis = " ".join(f"{round(one, 3) + 0:.3f}" for one in self.axis)
        centre = " ".join(f"{round(one, 1) + 0:.1f}" for one in self.centre)
        return f"{what}, round the axis {axis} through {centre} (cc {self.correlation:.3f})"
