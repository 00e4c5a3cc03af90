"""Runs a vision transformer on a picture, and keeps its attention and the picture as the model saw it."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, PngImagePlugin

from attnfig.data.checkpoint import QUIET, RUN_IT_YOURSELF, Checkpoint, Progress, running
from attnfig.data.images import image_of
from attnfig.errors import Problem, counted

_STAMP = ("Software", "attnfig capture")
_TWO_TOWERS = ("clip", "siglip")
_LEADING = {"siglip_vision_model": [], "ijepa": [], "deit": ["[CLS]", "[DIST]"]}
"""The tokens before the patches, where those are not a class token and any registers."""


def capture_image(model: str, path: Path, progress: Progress = QUIET) -> tuple[bytes, bytes, str]:
    """The bytes of an .npz file and of a PNG, and a line that sums them up."""
    if not model.strip():
        raise Problem("the model's name is empty")
    image = image_of(path, None)
    with running(model, "image", progress) as checkpoint:
        import transformers

        config = _vision_config(checkpoint)
        processor = checkpoint.load(transformers.AutoImageProcessor)
        pixels = processor(images=image, return_tensors="pt")["pixel_values"]
        seen = processor(images=image, do_rescale=False, do_normalize=False, return_tensors="pt")[
            "pixel_values"
        ]
        rows, columns = (side // config.patch_size for side in pixels.shape[-2:])
        tokens = [
            *_LEADING.get(config.model_type, ["[CLS]"]),
            *["[REG]"] * getattr(config, "num_register_tokens", 0),
            *["<image>"] * (rows * columns),
        ]
        network = checkpoint.network(transformers.AutoModel)
        progress.tell(f"running the model on {rows} by {columns} patches")
        tower = getattr(network, "vision_model", network)
        layers = getattr(tower(pixel_values=pixels, output_attentions=True), "attentions", None) or ()
        if {tuple(layer.shape[2:]) for layer in layers} != {(len(tokens), len(tokens))}:
            raise _no_grid(model)
        attention = np.stack([layer[0].numpy() for layer in layers])
        # Pixels beyond the last whole patch are not read.
        picture = _png(seen[0, :, : rows * config.patch_size, : columns * config.patch_size].numpy())
    n_others = len(tokens) - rows * columns
    summary = f"{counted(len(attention), 'layer')}, {counted(attention.shape[1], 'head')}"
    summary += f", {rows} by {columns} patches" + f" after {counted(n_others, 'token')}" * bool(n_others)
    return checkpoint.saved({"attention": attention, "tokens": np.array(tokens)}), picture, summary


def guard_picture(path: Path) -> None:
    """Refuses to replace a picture that is someone's own."""
    try:
        with Image.open(path, formats=("PNG",)) as found:
            is_ours = found.info.get(_STAMP[0]) == _STAMP[1]
    except FileNotFoundError:
        return
    except (OSError, ValueError, Image.DecompressionBombError):
        is_ours = False
    if not is_ours:
        raise Problem(f"{path} exists, and capture did not write it", hint="use --force to overwrite it")


def _vision_config(checkpoint: Checkpoint) -> Any:
    import transformers

    config = checkpoint.config
    if config.model_type in _TWO_TOWERS:
        return config.vision_config
    reads = getattr(transformers.MODEL_MAPPING.get(type(config), None), "main_input_name", "input_ids")
    if reads != "pixel_values":
        hint = f"--image is for vision transformers; otherwise {RUN_IT_YOURSELF}"
        raise Problem(f'"{checkpoint.name}" does not take an image alone', hint=hint)
    # Swin attends within windows, and MAE shuffles its patches.
    is_reordered = hasattr(config, "window_size") or hasattr(config, "mask_ratio")
    if is_reordered or not isinstance(getattr(config, "patch_size", None), int):
        raise _no_grid(checkpoint.name)
    return config


def _no_grid(name: str) -> Problem:
    return Problem(f'"{name}" gives no attention over one grid of patches', hint=RUN_IT_YOURSELF)


def _png(channels: Any) -> bytes:
    levels = channels.transpose(1, 2, 0).round().clip(0, 255).astype(np.uint8)
    file, info = io.BytesIO(), PngImagePlugin.PngInfo()
    info.add_text(*_STAMP)
    Image.fromarray(levels).save(file, "PNG", pnginfo=info)
    return file.getvalue()
