"""What turns a file's picture upright and bone white."""

from dataclasses import dataclass

from tbreader.common.codes import PictureCode
from tbreader.common.messages import Message
from tbreader.films.picture import Picture

TURN_CODES = {
    1: PictureCode.TURNED_ANTICLOCKWISE,
    2: PictureCode.TURNED_OVER,
    3: PictureCode.TURNED_CLOCKWISE,
}


@dataclass(frozen=True)
class Orientation:
    """What puts the file's picture right."""

    turns: int = 0  # right angles, anticlockwise
    negative: bool = False
    heart_on_right: bool = False  # noticed, never corrected: the patient may have dextrocardia

    @property
    def corrections(self) -> tuple[Message, ...]:
        """What `applied_to` does; empty if the picture was right already."""
        corrections = []
        if self.negative:
            corrections.append(PictureCode.INVERTED())
        if self.turns:
            corrections.append(TURN_CODES[self.turns]())
        return tuple(corrections)

    def applied_to(self, picture: Picture) -> Picture:
        """The picture upright and bone white. Its greys must run from 0 to 1."""
        return (picture.inverted() if self.negative else picture).turned(self.turns)
