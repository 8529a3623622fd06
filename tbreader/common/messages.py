"""Refusals, doubts and notices as codes with values, so that they can be stored and translated."""

from enum import Enum

import msgspec

from tbreader.common.language import tr

Value = str | int | float

_TOPICS: dict[str, type["Code"]] = {}


class Message(msgspec.Struct, frozen=True, omit_defaults=True):
    code: str  # "Topic.NAME"; it is stored, so a released code is never renamed
    values: dict[str, Value] = {}

    def matches(self, *codes: "Code") -> bool:
        return any(self.code == code.key for code in codes)

    def words(self) -> str:
        """The sentence, in the chosen language."""
        topic, _, name = self.code.partition(".")
        return tr(_TOPICS[topic][name].value).format(**self.values)


class Code(Enum):
    """Each member's value is its English sentence. Calling a member gives a Message."""

    def __init_subclass__(cls) -> None:
        _TOPICS[cls.__name__] = cls

    @property
    def key(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __call__(self, **values: Value) -> Message:
        return Message(self.key, values)
