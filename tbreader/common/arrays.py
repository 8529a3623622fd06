"""Names for the kinds of array that the package passes around."""

from typing import Any, Literal

from numpy.typing import NDArray

Array = NDArray[Any]
Image = NDArray[Any]  # (rows, columns), bone white
Mask = NDArray[Any]  # (rows, columns) of bool
Points = NDArray[Any]  # (n, 2) as [x, y]; pixel centres lie on whole numbers

Side = Literal["right", "left"]  # the patient's: the right lung is on the picture's left
SIDES: tuple[Side, Side] = ("right", "left")
