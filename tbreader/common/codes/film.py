"""What can be wrong with a file or its header."""

from tbreader.common.language import mark
from tbreader.common.messages import Code


class FilmCode(Code):
    DAMAGED = mark("The file is damaged or cut short. Copy or export it again.")
