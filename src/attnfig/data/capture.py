"""Runs a Hugging Face model on a text, and keeps its attention as an .npz that needs no further keys."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from attnfig.data.checkpoint import QUIET, RUN_IT_YOURSELF, Arrays, Checkpoint, Progress, running
from attnfig.errors import Problem, counted

_WITHOUT_ATTENTION = re.compile("linear|mamba|conv|recurrent|ssm|^mlp$|^moe$")
"""Matches the types of a hybrid model's layers that give no weights."""
_MOST_BYTES = 2 * 1024**3
_MOST_GENERATED = 256
_NO_LIMIT = 10**9
"""A tokenizer with no limit on length gives a number above this."""


def capture(
    model: str,
    text: str,
    target: str | None = None,
    n_generated: int | None = None,
    chat: bool = False,
    progress: Progress = QUIET,
) -> tuple[bytes, str]:
    """The bytes of an .npz file, and a line that sums it up.

    `model` is a name on the hub or a folder. `target` is the text for the decoder of an encoder-decoder;
    without it, the model writes its own. `n_generated` is the most tokens that a model writes after the text.
    With `chat`, the text is a user's message in the model's chat template.
    """
    for role, given in (("model's name", model), ("text", text), ("target", target)):
        if given is not None and not given.strip():
            raise Problem(f"the {role} is empty")
        if given and any("\ud800" <= char <= "\udfff" for char in given):
            raise Problem(f"the {role} is not valid UTF-8")
    if n_generated is not None and target is not None:
        raise Problem("a target leaves nothing to generate", hint="give --target or --generate, not both")
    if n_generated is not None and not 0 < n_generated <= _MOST_GENERATED:
        raise Problem(f"--generate takes 1 to {_MOST_GENERATED} tokens, not {n_generated:,}")
    with running(model, "text", progress) as checkpoint:
        arrays, n_prompt = _Runner(checkpoint).run(text, target, n_generated, chat)
    return checkpoint.saved(arrays), _summary(arrays, n_prompt)


class _Runner:
    """A model's settings and tokenizer. Its weights are fetched last, once the text is known to suit it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        import transformers

        self.checkpoint, self.config = checkpoint, checkpoint.config
        self.name = name = checkpoint.name
        # A checkpoint of T5's encoder alone may keep the settings of the whole model.
        encoder_alone = any(kind.endswith("5EncoderModel") for kind in self.config.architectures or ())
        self.has_two_stacks = getattr(self.config, "is_encoder_decoder", False) and not encoder_alone
        self.loader = transformers.AutoModelForTextEncoding if encoder_alone else transformers.AutoModel
        if self.has_two_stacks:
            self.loader = transformers.AutoModelForSeq2SeqLM

        base = transformers.MODEL_MAPPING.get(type(self.config), None)
        reads = getattr(base, "main_input_name", "input_ids")
        if reads != "input_ids":
            hint = "give --image in place of the text" if reads == "pixel_values" else RUN_IT_YOURSELF
            raise Problem(f'"{name}" takes no text: its input is {reads}', hint=hint)
        self.tokenizer = checkpoint.load(transformers.AutoTokenizer)
        # Without its files, a tokenizer is made with next to no vocabulary, and every word is unknown.
        if len(set(self.tokenizer.get_vocab()) - set(self.tokenizer.all_special_tokens)) < 2:
            hint = "save it beside the model, with tokenizer.save_pretrained"
            raise Problem(f'"{name}" has no tokenizer', hint=hint)

    def run(self, text: str, target: str | None, n_generated: int | None, chat: bool) -> tuple[Arrays, int]:
        """The arrays, and how many tokens the text has."""
        import torch

        if target is not None and not self.has_two_stacks:
            hint = "leave out the target, or make it part of the text"
            raise Problem(f'"{self.name}" is not an encoder-decoder, so it takes no target', hint=hint)
        continues = 0 if self.has_two_stacks else n_generated or 0
        loader = self._writer() if continues else self.loader
        # A template writes its own special tokens.
        source = self._ids("text", continues, not chat, text=self._in_template(text) if chat else text)
        labels = None if target is None else self._ids("target", text_target=target)
        network = self.checkpoint.network(loader)
        if not self.has_two_stacks:
            whole = self._generate(network, source, continues) if continues else source
            output = self._forward(network, whole)
            attention = self._stack(output, "attentions", whole, whole)
            arrays: Arrays = {"attention": attention, "tokens": self._tokens(whole)}
            layers = self._layer_numbers(output.attentions)
            arrays |= {} if layers == list(range(len(layers))) else {"layers": np.array(layers)}
            return arrays, len(source)

        read = (
            self._own_target(network, source, n_generated) if labels is None else self._shift(network, labels)
        )
        output = self._forward(network, source, decoder_input_ids=torch.tensor([read]))
        return {
            "attention": self._stack(output, "cross_attentions", read, source),
            "queries": self._tokens(read),
            "keys": self._tokens(source),
            "encoder_attention": self._stack(output, "encoder_attentions", source, source),
            "decoder_attention": self._stack(output, "decoder_attentions", read, read),
        }, len(source)

    def _forward(self, network: Any, ids: list[int], **more: Any) -> Any:
        self.checkpoint.progress.tell(f"running the model on {counted(len(ids), 'token')}")
        return network(**_inputs(ids), **more, output_attentions=True)

    def _writer(self) -> Any:
        """The loader of a decoder with its head. transformers has one for BERT too, which writes nonsense."""
        import transformers

        kind = type(self.config)
        is_encoder = kind in transformers.MODEL_FOR_MASKED_LM_MAPPING and not getattr(
            self.config, "is_decoder", False
        )
        if is_encoder or kind not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
            raise Problem(f'"{self.name}" is no decoder, so it writes no text', hint="leave out --generate")
        return transformers.AutoModelForCausalLM

    def _in_template(self, text: str) -> str:
        if not getattr(self.tokenizer, "chat_template", None):
            hint = "leave out --chat, or take a model that was tuned to follow instructions"
            raise Problem(f'"{self.name}" has no chat template', hint=hint)
        messages = [{"role": "user", "content": text}]
        return str(self.tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False))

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

    @property
    def _longest(self) -> int:
        positions = getattr(self.config.get_text_config(), "max_position_embeddings", None)
        limits = (self.tokenizer.model_max_length, positions, _NO_LIMIT)
        return min(int(limit) for limit in limits if limit and limit > 0)

    def _ids(self, role: str, n_more: int = 0, adds_special: bool = True, **text: str) -> list[int]:
        """`n_more` tokens will be generated after these."""
        if not self.tokenizer(**text, add_special_tokens=False, truncation=False)["input_ids"]:
            raise Problem(f'the {role} is empty once the tokenizer of "{self.name}" has read it')
        ids: list[int] = self.tokenizer(**text, add_special_tokens=adds_special, truncation=False)[
            "input_ids"
        ]
        length, hint = len(ids) + n_more, f"shorten the {role}{', or generate less' * bool(n_more)}"
        if length > self._longest:
            found = f"the {role} has {len(ids):,} tokens{f' and {n_more} to generate' * bool(n_more)}"
            raise Problem(f'{found}, and "{self.name}" takes at most {self._longest:,}', hint=hint)
        config = self.config.get_text_config()
        layers, heads = (getattr(config, key, 0) for key in ("num_hidden_layers", "num_attention_heads"))
        size = 4 * layers * heads * length**2 if isinstance(layers, int) and isinstance(heads, int) else 0
        if size > _MOST_BYTES:
            amount = f"{size / 1024**3:.1f} GiB, and the limit is {_MOST_BYTES // 1024**3} GiB"
            message = f"the attention of {length:,} tokens would take {amount}"
            raise Problem(message, hint=hint)
        return ids

    def _tokens(self, ids: Sequence[int]) -> NDArray[np.str_]:
        return np.array(self.tokenizer.convert_ids_to_tokens(ids), dtype=np.str_)

    def _generate(self, network: Any, source: list[int], most: int) -> list[int]:
        """The whole sequence, written greedily up to the model's end token."""
        from transformers.utils.logging import tqdm

        self.checkpoint.progress.tell(f"generating up to {counted(most, 'token')}")
        greedy = {"do_sample": False, "num_beams": 1, "num_return_sequences": 1, "max_new_tokens": most}
        with tqdm(total=most, unit="token", leave=False) as bar:

            def count(ids: Any, scores: Any) -> Any:
                bar.update(1)
                return scores

            written = network.generate(**_inputs(source), **greedy, logits_processor=[count])
        return list(written[0].tolist())

    def _own_target(self, network: Any, source: list[int], n_generated: int | None) -> list[int]:
        """What the decoder reads while it writes: all but the last token, which it only writes."""
        most = min(_MOST_GENERATED, self._longest - 1)
        if n_generated and n_generated > most:
            raise Problem(f'"{self.name}" writes at most {most} tokens', hint="generate less")
        read = self._generate(network, source, n_generated or most)[:-1]
        if len(read) >= most and not n_generated:
            hint = "give the output with --target, or take its start with --generate N"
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


def _inputs(ids: list[int]) -> dict[str, Any]:
    import torch

    return {"input_ids": torch.tensor([ids]), "attention_mask": torch.ones(1, len(ids), dtype=torch.long)}


def _summary(arrays: Arrays, n_prompt: int) -> str:
    layers, heads, queries, keys = arrays["attention"].shape
    which = f" ({', '.join(map(str, arrays['layers']))})" if "layers" in arrays else ""
    start = f"{counted(layers, 'layer')}{which}, {counted(heads, 'head')}"
    if "tokens" in arrays:
        generated = f", the last {keys - n_prompt} generated" if keys > n_prompt else ""
        return f"{start}, {counted(keys, 'token')}{generated}"
    target, source = counted(queries, "target token"), counted(keys, "source token")
    return f"{start}, cross-attention from {target} to {source}"
