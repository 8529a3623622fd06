"""Writes a network as ONNX."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from tbreader.common.storage import write_whole

WORTH_HALVING = 1000  # weights in one array


def _halve(graph: onnx.GraphProto) -> None:
    """Stores the large arrays in 16 bits. They are widened again on loading, and all sums are in 32."""
    for stored in graph.initializer:
        values, name = numpy_helper.to_array(stored), stored.name
        if values.dtype == np.float32 and values.size >= WORTH_HALVING:
            stored.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT))


def export(network: torch.nn.Module, shape: tuple[int, ...], path: Path) -> None:
    """`shape` is that of the one two-dimensional input."""
    content = io.BytesIO()
    # The TorchScript exporter writes no source paths into the file, and takes seconds.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            network,
            (torch.zeros(1, 1, *shape),),
            content,  # type: ignore[arg-type]
            input_names=["image"],
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(content.getvalue())
    _halve(model.graph)
    write_whole(path, model.SerializeToString())
