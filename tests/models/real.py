"""Builds the model that transformers makes of a config, and takes it apart."""

import json
import tempfile
from pathlib import Path

import torch
import transformers
from transformers.models.auto import modeling_auto as auto

N_TOKENS = 12


def config_of(values):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "config.json").write_text(json.dumps(values))
        return transformers.AutoConfig.from_pretrained(folder)


def class_name(values):
    """The one that the config names, or else the one with the head that we draw by default."""
    family = config_of(values).model_type
    if values.get("architectures"):
        return values["architectures"][0]
    if family in auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES and family != "bart":
        return auto.MODEL_MAPPING_NAMES[family]
    tables = (
        auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES,
        auto.MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING_NAMES,
        auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES,
        auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
        auto.MODEL_MAPPING_NAMES,
    )
    return next(table[family] for table in tables if family in table)


def build(values, device="meta"):
    """Encoders of images and sound that belong to a language model are never given real memory."""
    config, model_class = config_of(values), getattr(transformers, class_name(values))
    options = {"attn_implementation": "eager", "experts_implementation": "batched_mm"}
    with torch.device("meta"):
        model = model_class._from_config(config, **options).eval()
    if values["model_type"] in ("t5", "mt5") and values.get("tie_word_embeddings") is False:
        # Its config class always says "tied". Such a checkpoint has its own head, which loading puts in.
        model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
    if "text_config" in values and values["model_type"] != "clip":
        for holder in (model, model.base_model):
            for name, _ in list(holder.named_children()):
                if name not in ("model", "language_model", "lm_head", "score"):
                    delattr(holder, name)
    if device == "cpu":
        language = getattr(model.base_model, "language_model", None)
        model = (type(language) if language else model_class)._from_config(
            language.config if language else config, **options
        )
    return model.eval()


def layers(model):
    """A list for each tower, with that of images or of the encoder first."""
    lists = [(name, part) for name, part in model.named_modules() if isinstance(part, torch.nn.ModuleList)]
    outermost = [(name, part) for name, part in lists if not any(map(str.isdigit, name.split(".")))]
    return [list(part) for _, part in sorted(outermost, key=lambda one: "text_model" in one[0])]


def inputs(model, ours, device="meta"):
    found, ids = {}, torch.arange(3, 3 + N_TOKENS, device=device)[None]
    for tower in ours.towers:
        if tower.stem[0] == "patches":
            config = getattr(model.config, "vision_config", model.config)
            sides = (
                config.image_size if isinstance(config.image_size, list | tuple) else [config.image_size] * 2
            )
            found["pixel_values"] = torch.ones(1, config.num_channels, *sides, device=device)
        elif tower.stem[0] == "audio":
            shape = model.config.num_mel_bins, 2 * model.config.max_source_positions
            found["input_features"] = torch.ones(1, *shape, device=device)
        else:
            found["decoder_input_ids" if found and tower.name == "decoder" else "input_ids"] = ids.clone()
    if ours.towers[0].cross_attends:
        found["encoder_hidden_states"] = torch.ones(1, 5, ours.towers[0].d_model, device=device)
    return found
