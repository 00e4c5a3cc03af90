"""What is drawn from a config is held to the model that transformers builds from it."""

import importlib
import re

import pytest

from attnfig.data.models.families import model_types
from attnfig.diagrams.transformer import ends, layer, sheet
from attnfig.diagrams.transformer.counts import counts
from attnfig.diagrams.transformer.model import Transformer
from attnfig.diagrams.transformer.parts import norm
from tests.models import configs

pytestmark = pytest.mark.needs("torch", "transformers")
every_family = pytest.mark.parametrize("family", model_types())
HEADLESS = ("qwen2_5_vl_text", "qwen3_vl_text")
"""transformers has no class that puts a head on these."""


def cases(family, with_default=True):
    found = [*([("default", configs.default(family))] if with_default else []), *configs.variants(family)]
    return [
        (name, values | ({"architectures": [real().class_name(values)]} if family in HEADLESS else {}))
        for name, values in found
    ]


def real():
    return importlib.import_module("tests.models.real")


def n_real(model):
    return sum(weights.numel() for weights in model.parameters())


@every_family
def test_the_parameters_are_the_models(family):
    for name, values in cases(family):
        model, ours = real().build(values), counts(configs.read(values))
        assert ours.parameters == n_real(model), name
        text = model.config.get_text_config()
        idle = 0
        for part in model.modules():
            if type(part).__name__.endswith("Experts"):
                n_experts = len(part.down_proj)
                chosen = getattr(text, "top_k_experts", None) or text.num_experts_per_tok
                idle += n_real(part) // n_experts * (n_experts - chosen)
        assert ours.active_parameters == n_real(model) - idle, name


@every_family
def test_each_head_is_counted_or_is_said_to_be_unknown(family):
    import transformers

    values = cases(family, with_default=False)[0][1] | {"id2label": dict.fromkeys(range(5), "a")}
    usual = getattr(transformers, real().class_name(values))
    module, n_known = importlib.import_module(usual.__module__), 0
    for name in module.__all__:
        one = getattr(module, name)
        if getattr(one, "config_class", None) is not usual.config_class or re.search("Pre[Tt]rained", name):
            continue
        named = (
            values
            | {"architectures": [name]}
            | ({"id2label": {0: "a", 1: "b"}} if "Question" in name else {})
        )
        ours = configs.read(named)
        if not any("not known" in remark for remark in ours.remarks):
            assert counts(ours).parameters == n_real(real().build(named)), name
            n_known += 1
    assert n_known


def traced_layers(model, ours, every):
    """The paths through real layers, by tower and number. Without `every`, one of each sort runs."""
    from tests.models.tracing import START, Tracer, WithoutValues, _tensors

    found, outputs = {}, {}

    def traced(module, key):
        forward = module.forward

        def run(*args, **kwargs):
            with Tracer(module) as tracer:
                tracer.paths[args[0] if args else kwargs["hidden_states"]] = START
                tracer.angles.update(dict.fromkeys(_tensors(kwargs.get("position_embeddings")), True))
                outputs[key[0]] = forward(*args, **kwargs)
            found[key] = tracer.of(_tensors(outputs[key[0]])[0])
            return outputs[key[0]]

        return run

    for number, modules in enumerate(real().layers(model)):
        seen = set()
        for index, module in enumerate(modules):
            sort = ours.towers[number].layers[index], str(module)
            is_new = every or sort not in seen
            module.forward = (
                traced(module, (number, index)) if is_new else lambda *_, n=number, **__: outputs[n]
            )
            seen.add(sort)
    with WithoutValues():
        model(**real().inputs(model, ours))
    return found


@every_family
def test_a_layers_parts_and_residuals_are_the_models(family):
    from tests.models.tracing import drawn_paths, readable

    for name, values in cases(family):
        model, ours = real().build(values), configs.read(values)
        assert [len(tower.layers) for tower in ours.towers] == [*map(len, real().layers(model))], name
        found = traced_layers(model, ours, every="num_kv_shared_layers" in name)
        assert {number for number, _ in found} == {*range(len(ours.towers))}
        for (number, index), paths in found.items():
            tower = ours.towers[number]
            drawn = drawn_paths(layer.in_full(tower, tower.layers[index]))
            drawn, found_paths = {*readable(drawn)}, {*readable(paths)}
            assert drawn == found_paths, (
                name,
                index,
                sorted(drawn - found_paths, key=len)[:1],
                sorted(found_paths - drawn, key=len)[:1],
            )


@every_family
def test_the_steps_before_and_after_the_layers_are_the_models(family):
    from tests.models.tracing import START, Tracer, WithoutValues, drawn_paths, extended

    for name, values in cases(family, with_default=False):
        model, ours = real().build(values), configs.read(values)
        if ours.towers[0].d_side_kernel or ours.towers[0].d_layer_input:
            continue  # These lead round layers, or into each one. The counts cover them.
        inputs, opaque = real().inputs(model, ours), [one for tower in real().layers(model) for one in tower]
        with WithoutValues(), Tracer(model, opaque) as tracer:
            tracer.paths.update({one: START for key, one in inputs.items() if key != "encoder_hidden_states"})
            output = model(**inputs)
        drawn, memory = set(), frozenset()
        for tower in ours.towers:
            paths = extended(drawn_paths(_without_tables(ends.stem(tower))) | memory, "layers")
            paths = drawn_paths([norm("", tower, tower.d_model)] * tower.has_final_norm, paths)
            if tower is ours.towers[-1] or ours.is_contrastive:
                drawn |= drawn_paths(ends.head(tower, tower.head), paths)
            else:
                memory = paths
        last = [output.image_embeds, output.text_embeds] if ours.is_contrastive else output[0]
        last = output.pooler_output if family == "clip_vision_model" else last  # Its last norm is only there.
        assert _norms_and_products(drawn) == _norms_and_products(tracer.of(last)), name


def _without_tables(items):
    return [item for item in items if item.get("role") != "embedding"]


def _norms_and_products(paths):
    return {tuple(step for step in path if step != "function") for path in paths}


@every_family
def test_each_layer_sees_turns_and_caches_what_the_models_does(family):
    """This needs real numbers, so the model is small, and runs on the processor."""
    import torch

    for name, values in cases(family, with_default=False):
        ours, model = configs.read(values), real().build(values, "cpu")
        with torch.no_grad():
            output = model(**real().inputs(model, ours, "cpu"), output_attentions=True)
        output = output.get("text_model_output", output)
        maps = output.get("attentions") or output["decoder_attentions"]
        attending = [one.attention for one in ours.towers[-1].layers if one.attention.mechanism != "deltanet"]
        assert len(maps) == len(attending), name
        for weights, one in zip(maps, attending, strict=True):
            assert weights.shape[1] == one.n_heads, name
            assert (weights[0].sum(0) > 0).tolist() == _visible(one, weights.shape[-1]), name
            assert (weights.sum(-1).min() < 0.999) == one.sinks, name
        shares = {
            2 * int(frequencies.count_nonzero())
            for key, frequencies in model.named_buffers()
            if key.endswith("inv_freq") and any(one.positions == "rope" for one in attending)
        }
        assert shares == {
            -(-(one.d_rope or one.d_head) // 2) * 2 for one in attending if one.positions == "rope"
        }
        if ours.towers[-1].has_cache and (cache := output.get("past_key_values")):
            kept = getattr(cache, "self_attention_cache", cache).layers
            tensors = [getattr(one, key, None) for one in kept for key in ("keys", "values")]
            assert counts(ours).cache_per_token == sum(
                t[0, :, 0].numel() for t in tensors if t is not None
            ), name


def _sheet(values):
    return sheet.expand(Transformer.model_construct(), configs.read(values))


def _visible(attention, length):
    def sees(q, k):
        if attention.chunk and q // attention.chunk != k // attention.chunk:
            return False
        if attention.causal:
            return 0 <= q - k < (attention.window or length)
        return abs(q - k) <= (attention.window or length)

    return [[sees(q, k) for k in range(length)] for q in range(length)]


@every_family
def test_what_a_config_may_leave_out_has_the_default_of_transformers(family):
    """Inside a text_config that is any key, and at the top all but the sizes."""
    from attnfig.errors import Problem

    whole = configs.default(family)
    for part in (key for key in ("text_config", "vision_config") if key in whole):
        values = whole | {part: {}}
        assert configs.read(values) == configs.read(real().config_of(values).to_dict()), part
    for key in whole.keys() - {"model_type", "text_config", "vision_config"}:
        try:
            assert _sheet({k: v for k, v in whole.items() if k != key}) == _sheet(whole), key
        except Problem as problem:
            assert f'lacks "{key}"' in str(problem)
