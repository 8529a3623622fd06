"""Why the window cannot vouch for the records of the person on screen."""

from tbreader.common.language import mark
from tbreader.common.messages import Code


class DeskCode(Code):
    NOT_SAVED = mark("What was entered is not saved yet, so this answer may change.")
    NO_RECORDS = mark("The person's records cannot be read, so TB is not ruled out. {cause}")
    NOT_REGISTERED = mark("This film is not in the register, so TB is not ruled out. {cause}")
    NO_FILE = mark("The film's file is not on this computer.")
    FILE_CHANGED = mark("The film's file now holds another picture, so it is not shown.")
