"""Describes the outcome of fitting a skeleton."""

from typing import NamedTuple


class Fit(NamedTuple):
    """Tells how closely a fitted skeleton follows the frames, in the model's units."""

    bones: int
    #: This is the root of the mean square of all vertices' errors in all frames.
    error: float
    #: This is the largest of those errors.
    worst: float
    #: This is the diagonal of the first frame's box.
    size: float

    def __str__(self) -> str:
        return (
            f"{self.bones} bone{'s' * (self.bones != 1)}, with an error of "
            f"{self.error / self.size:.2%} of the model's size, "
            f"and {self.worst / self.size:.1%} at worst"
        )
