"""Tables on the terminal."""

from collections.abc import Sequence


def print_table(rows: Sequence[Sequence[object]]) -> None:
    """In aligned columns: the first to the left, the others to the right."""
    texts = [[str(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for first, *others in texts:
        padded = [text.rjust(width) for text, width in zip(others, widths[1:], strict=True)]
        print("  ".join([first.ljust(widths[0]), *padded]).rstrip())
