"""Pictures beside an index that the picture check must refuse."""

from pathlib import Path

HELD_OUT_EVERY = 4


def not_frontal_pictures(folder: Path, split: str) -> list[Path]:
    """The pictures in not-frontal/. Every fourth by name is the test split."""
    paths = sorted(path for path in folder.glob("not-frontal/*") if path.suffix != ".csv")
    return [path for i, path in enumerate(paths) if (i % HELD_OUT_EVERY == 0) == (split == "test")]
