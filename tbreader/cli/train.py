"""`tbreader train`."""

from argparse import Namespace

from tbreader.common.errors import InputError
from tbreader.engine.networks import SHIPPED


def run(options: Namespace) -> int:
    try:
        from tbreader.research.training.stages import train
    except ModuleNotFoundError as error:
        raise InputError(f"Training needs {error.name}. Install tbreader with the 'train' extra.") from error
    train(options.index, options.work, options.out or SHIPPED, options.effort, options.redo)
    return 0
