"""Runs a Hugging Face model on a text, and keeps its attention as an .npz that needs no further keys."""

from __future__ import annotations

import io
import logging
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attnfig.errors import Problem

_AXES = ("layer", "head", "query", "key")
_OLDEST_TRANSFORMERS = 5
_WITHOUT_ATTENTION = re.compile("linear|mamba|conv|recurrent|ssm|^mlp$|^moe$")
"""Matches the types of a hybrid model's layers that give no weights."""
_RUN_IT_YOURSELF = "run it yourself with output_attentions=True, and save the attentions with torch.save"
_MOST_BYTES = 2 * 1024**3
_MOST_GENERATED = 256
_NO_LIMIT = 10**9
"""A tokenizer with no limit on length gives a number above this."""

_Arrays = dict[str, NDArray[Any]]


def capture(model: str, text: str, target: str | None = None) -> tuple[bytes, str]:
    """The bytes of an .npz file, and a line that sums it up.

    `model` is a name on the hub or a folder. `target` is the text for the decoder of an encoder-decoder;
    without it, the model writes its own.
    """
    for role, given in (("model's name", model), ("text", text), ("target", target)):
        if given is not None and not given.strip():
            raise Problem(f"the {role} is empty")
        if given and any("\ud800" <= char <= "\udfff" for char in given):
            raise Problem(f"the {role} is not valid UTF-8")
    _check_libraries()
    import torch

    with _quiet():
        runner = _Runner(model)
        try:
            with torch.no_grad():
                arrays = runner.run(text, target)
        except Problem:
            raise
        except Exception as error:  # each architecture fails in its own way
            raise Problem(f'"{model}" could not be run on this text: {_first_line(error)}') from error

    arrays |= {"axes": np.array(_AXES), "model": np.array(model)}
    file = io.BytesIO()
    np.savez(file, **arrays)  # type: ignore[arg-type, unused-ignore]
    return file.getvalue(), _summary(arrays)


def _check_libraries() -> None:
    try:
        import torch
        import transformers
    except ModuleNotFoundError as error:
        message = f"running a model needs torch and transformers: {_first_line(error)}"
        raise Problem(message, hint="install the extra from attnfig's folder: pip install '.[hf]'") from error
    except Exception as error:  # versions that do not go together fail in many ways
        hint = "upgrade both: pip install --upgrade torch transformers"
        raise Problem(f"torch and transformers cannot be loaded: {_first_line(error)}", hint=hint) from error
    version = transformers.__version__
    if int(version.partition(".")[0]) < _OLDEST_TRANSFORMERS:
        message = f"transformers {version} is too old: capture needs {_OLDEST_TRANSFORMERS}.0"
        raise Problem(message, hint="upgrade it: pip install --upgrade transformers")
    # transformers switches off a torch that is too old for it, and then says that none is installed.
    if not transformers.is_torch_available():
        message = f"torch {torch.__version__} is too old for transformers {version}"
        raise Problem(message, hint="upgrade it: pip install --upgrade torch")


class _Runner:
    """A model's settings and tokenizer. Its weights are fetched last, once the text is known to suit it."""

    def __init__(self, name: str) -> None:
        import transformers

        self.name = name
        self.source = _source(name)
        self.config = self._load(transformers.AutoConfig)
        # A checkpoint of T5's encoder alone may keep the settings of the whole model.
        encoder_alone = any(kind.endswith("5EncoderModel") for kind in self.config.architectures or ())
        self.has_two_stacks = getattr(self.config, "is_encoder_decoder", False) and not encoder_alone
        self.loader = transformers.AutoModelForTextEncoding if encoder_alone else transformers.AutoModel
        if self.has_two_stacks:
            self.loader = transformers.AutoModelForSeq2SeqLM

        base = transformers.MODEL_MAPPING.get(type(self.config), None)
        reads = getattr(base, "main_input_name", "input_ids")
        if reads != "input_ids":
            raise Problem(f'"{name}" takes no text: its input is {reads}', hint=_RUN_IT_YOURSELF)
        self.tokenizer = self._load(transformers.AutoTokenizer)
        # Without its files, a tokenizer is made with next to no vocabulary, and every word is unknown.
        if len(set(self.tokenizer.get_vocab()) - set(self.tokenizer.all_special_tokens)) < 2:
            hint = "save it beside the model, with tokenizer.save_pretrained"
            raise Problem(f'"{name}" has no tokenizer', hint=hint)

    def run(self, text: str, target: str | None) -> _Arrays:
        import torch

        if target is not None and not self.has_two_stacks:
            hint = "leave out the target, or make it part of the text"
            raise Problem(f'"{self.name}" is not an encoder-decoder, so it takes no target', hint=hint)
        source = self._ids("text", text=text)
        labels = None if target is None else self._ids("target", text_target=target)
        network = self._network()
        ids = torch.tensor([source])
        inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        if not self.has_two_stacks:
            output = network(**inputs, output_attentions=True)
            attention = self._stack(output, "attentions", source, source)
            arrays: _Arrays = {"attention": attention, "tokens": self._tokens(source)}
            layers = self._layer_numbers(output.attentions)
            return arrays if layers == list(range(len(layers))) else arrays | {"layers": np.array(layers)}

        read = self._generate(network, inputs) if labels is None else self._shift(network, labels)
        output = network(**inputs, decoder_input_ids=torch.tensor([read]), output_attentions=True)
        return {
            "attention": self._stack(output, "cross_attentions", read, source),
            "queries": self._tokens(read),
            "keys": self._tokens(source),
            "encoder_attention": self._stack(output, "encoder_attentions", source, source),
            "decoder_attention": self._stack(output, "decoder_attentions", read, read),
        }

    def _layer_numbers(self, attentions: Sequence[Any]) -> list[int]:
        """A hybrid model gives weights only for the layers that attend, and may leave no gaps."""
        config = self.config.get_text_config()
        types = getattr(config, "layer_types", None) or getattr(config, "layers_block_type", None) or []
        if len(attentions) >= len(types):
            return [number for number, layer in enumerate(attentions) if layer is not None]
        numbers = [number for number, name in enumerate(types) if not _WITHOUT_ATTENTION.search(name)]
        if len(numbers) != sum(layer is not None for layer in attentions):
            raise Problem(
                f'"{self.name}" gives weights for {len(attentions)} of its {len(types)} layers, '
                "and its config does not tell which",
                hint="run it yourself with output_attentions=True, save the attentions with torch.save, "
                "and give `layer_numbers` in the spec",
            )
        return numbers

    def _load(self, loader: Any, **options: Any) -> Any:
        try:
            return loader.from_pretrained(self.source, trust_remote_code=False, **options)
        except Exception as error:  # the hub, its HTTP client and each file format have their own
            raise _not_loaded(self.name, error) from error

    def _network(self) -> Any:
        import torch

        network, found = self._load(
            self.loader, attn_implementation="eager", dtype=torch.float32, output_loading_info=True
        )
        # Missing weights are filled in at random. Only the pooler's have no bearing on attention.
        missing = sorted(key for key in found["missing_keys"] if "pooler" not in key)
        if missing:
            lacking = f"{_count(len(missing), 'weight')}, such as {missing[0]}"
            raise Problem(f'"{self.name}" lacks {lacking}, so its attention would be random')
        return network.eval()

    @property
    def _longest(self) -> int:
        positions = getattr(self.config.get_text_config(), "max_position_embeddings", None)
        limits = (self.tokenizer.model_max_length, positions, _NO_LIMIT)
        return min(int(limit) for limit in limits if limit and limit > 0)

    def _ids(self, role: str, **text: str) -> list[int]:
        if not self.tokenizer(**text, add_special_tokens=False, truncation=False)["input_ids"]:
            raise Problem(f'the {role} is empty once the tokenizer of "{self.name}" has read it')
        ids: list[int] = self.tokenizer(**text, truncation=False)["input_ids"]
        if len(ids) > self._longest:
            message = f'the {role} has {len(ids):,} tokens, and "{self.name}" takes at most {self._longest:,}'
            raise Problem(message, hint=f"shorten the {role}")
        config = self.config.get_text_config()
        layers, heads = (getattr(config, key, 0) for key in ("num_hidden_layers", "num_attention_heads"))
        size = 4 * layers * heads * len(ids) ** 2 if isinstance(layers, int) and isinstance(heads, int) else 0
        if size > _MOST_BYTES:
            amount = f"{size / 1024**3:.1f} GiB, and the limit is {_MOST_BYTES // 1024**3} GiB"
            message = f"the attention of {len(ids):,} tokens would take {amount}"
            raise Problem(message, hint=f"shorten the {role}")
        return ids

    def _tokens(self, ids: Sequence[int]) -> NDArray[np.str_]:
        return np.array(self.tokenizer.convert_ids_to_tokens(ids), dtype=np.str_)

    def _generate(self, network: Any, inputs: dict[str, Any]) -> list[int]:
        """What the decoder reads while it writes greedily: all but the last token, which it only writes."""
        most = min(_MOST_GENERATED, self._longest - 1)
        written = network.generate(
            **inputs, do_sample=False, num_beams=1, num_return_sequences=1, max_new_tokens=most
        )
        read: list[int] = written[0, :-1].tolist()
        if len(read) >= most:
            hint = "give the output with --target"
            raise Problem(f'"{self.name}" had not finished its output after {most} tokens', hint=hint)
        return read

    def _shift(self, network: Any, labels: list[int]) -> list[int]:
        """What the decoder reads in order to write these tokens."""
        import torch

        if hasattr(network, "prepare_decoder_input_ids_from_labels"):
            return list(network.prepare_decoder_input_ids_from_labels(torch.tensor([labels]))[0].tolist())
        return [network.generation_config.decoder_start_token_id, *labels[:-1]]

    def _stack(self, output: Any, field: str, queries: list[int], keys: list[int]) -> NDArray[np.float32]:
        layers = [layer for layer in getattr(output, field, None) or () if layer is not None]
        if not layers:
            raise Problem(f'"{self.name}" gives no attention weights')
        shapes = {tuple(getattr(layer, "shape", ())) for layer in layers}
        # Longformer gives a band around the diagonal, which is square by chance at one length.
        banded = hasattr(self.config, "attention_window")
        if banded or len(shapes) > 1 or shapes.pop()[2:] != (len(queries), len(keys)):
            message = f'"{self.name}" does not give a whole map of tokens by tokens for each layer and head'
            raise Problem(message)
        return np.stack([layer[0].numpy() for layer in layers]).astype(np.float32, copy=False)


def _source(name: str) -> str:
    """The name as transformers takes it. What can only be a path is never asked of the hub."""
    path = Path(name).expanduser() if name.startswith("~/") else Path(name)
    try:
        is_folder, exists = path.is_dir(), path.exists()
        has_config = (path / "config.json").is_file()
    except OSError as error:
        raise Problem(f'"{name}" cannot be read: {error.strerror}') from error
    if has_config:
        return str(path)
    if is_folder:
        raise Problem(f'the folder "{name}" has no config.json', hint="save a model with save_pretrained")
    if exists:
        raise Problem(f'"{name}" is a file', hint="give the folder that holds the model and its config.json")
    if path.is_absolute() or name.startswith(".") or name.count("/") > 1:
        raise Problem(f'there is no folder "{name}"')
    return name


def _not_loaded(name: str, error: BaseException) -> Problem:
    """Finds the reason among the causes of an error, which transformers wraps in a page of advice."""
    causes: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in causes:
        causes.append(cause)
        cause = cause.__cause__ or cause.__context__
    kinds = {kind.__name__ for cause in causes for kind in type(cause).__mro__}
    statuses = {getattr(getattr(cause, "response", None), "status_code", None) for cause in causes}

    if "GatedRepoError" in kinds:
        hint = "ask for access on its page of the Hugging Face hub, then run: hf auth login"
        return Problem(f'"{name}" is open only to those who have accepted its terms', hint=hint)
    if kinds & {"RepositoryNotFoundError", "HFValidationError"} or statuses & {401, 403}:
        message = f'there is no model "{name}", as a folder or open to you on the Hugging Face hub'
        hint = "a name looks like google-bert/bert-base-uncased; for a private model, run: hf auth login"
        return Problem(message, hint=hint)
    if kinds & {"LocalEntryNotFoundError", "OfflineModeIsEnabled", "TransportError", "ConnectionError"}:
        message = f'"{name}" has not been downloaded, and the Hugging Face hub cannot be reached'
        hint = "check the network and that HF_HUB_OFFLINE is not set, or give a folder with the model"
        return Problem(message, hint=hint)
    if "trust_remote_code" in str(error):
        return Problem(f'"{name}" comes with its own code, which attnfig never runs', hint=_RUN_IT_YOURSELF)
    return Problem(f'"{name}" could not be loaded: {_first_line(error)}')


@contextmanager
def _quiet() -> Iterator[None]:
    """Silences the libraries, and leaves them as they were for a caller who uses them too."""
    from transformers.utils import logging as chatter

    loggers = [logging.getLogger(name) for name in ("transformers", "huggingface_hub")]
    levels = [logger.level for logger in loggers]
    had_bars = chatter.is_progress_bar_enabled()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for logger in loggers:
            logger.setLevel(logging.CRITICAL)
        chatter.disable_progress_bar()
        try:
            yield
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)
            if had_bars:
                chatter.enable_progress_bar()


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _summary(arrays: _Arrays) -> str:
    layers, heads, queries, keys = arrays["attention"].shape
    which = f" ({', '.join(map(str, arrays['layers']))})" if "layers" in arrays else ""
    start = f"{_count(layers, 'layer')}{which}, {_count(heads, 'head')}"
    if "tokens" in arrays:
        return f"{start}, {_count(keys, 'token')}"
    target, source = _count(queries, "target token"), _count(keys, "source token")
    return f"{start}, cross-attention from {target} to {source}"
