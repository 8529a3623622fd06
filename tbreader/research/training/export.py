"""Writes model files, each with its manifest."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static

from tbreader.common.arrays import Array, Image
from tbreader.common.storage import write_whole
from tbreader.engine.networks import MANIFEST_SUFFIX, Manifest, version_of

WORTH_HALVING = 1000  # weights in one array


def write_model(path: Path, content: bytes, outputs: Sequence[str], input_size: int | None = None) -> None:
    manifest = Manifest(path.name, version_of(content), tuple(outputs), input_size)
    write_whole(path, content)
    write_whole(path.with_suffix(MANIFEST_SUFFIX), msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def export_arrays(arrays: dict[str, Array], path: Path) -> None:
    content = io.BytesIO()
    np.savez_compressed(content, allow_pickle=False, **arrays)
    write_model(path, content.getvalue(), list(arrays))


def _halve(graph: onnx.GraphProto) -> None:
    """Stores the large arrays in 16 bits. They are widened again on loading, and all sums are in 32."""
    for stored in graph.initializer:
        values = numpy_helper.to_array(stored)
        name = stored.name
        if values.dtype == np.float32 and values.size >= WORTH_HALVING:
            stored.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT))


def as_onnx(network: torch.nn.Module, size: int) -> onnx.ModelProto:
    content = io.BytesIO()
    # The TorchScript exporter writes no source paths into the file, and takes seconds.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.zeros(1, 1, size, size),),
            content,  # type: ignore[arg-type]
            input_names=["image"],
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(content.getvalue())


def export(network: torch.nn.Module, size: int, outputs: Sequence[str], path: Path) -> None:
    """`size` is the side of the square input, and `outputs` names each channel or logit in order."""
    model = as_onnx(network, size)
    _halve(model.graph)
    write_model(path, model.SerializeToString(), outputs, size)


class _Inputs(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, images: Sequence[Image]) -> None:
        self._images = iter(images)

    def get_next(self) -> dict[str, Array] | None:
        image = next(self._images, None)
        return None if image is None else {"image": image[None, None].astype(np.float32)}


def export_in_8_bits(
    network: torch.nn.Module, images: Sequence[Image], outputs: Sequence[str], path: Path
) -> None:
    """As `export`, with the encoder's sums in 8 bits. `images` are usual inputs, which set the ranges."""
    size = len(images[0])
    model = as_onnx(network, size)
    encoder = [node.name for node in model.graph.node if node.name.startswith("/encoder/")]
    with TemporaryDirectory() as folder:
        quantised = Path(folder) / path.name
        quantize_static(
            model,
            quantised,
            _Inputs(images),
            per_channel=True,
            reduce_range=True,  # 7-bit weights, which older processors can sum without overflow
            activation_type=QuantType.QUInt8,
            nodes_to_quantize=encoder,
        )
        write_model(path, quantised.read_bytes(), outputs, size)
