"""The steps of generate() are held to one forward pass over the finished sequence."""

import copy

import numpy as np
import pytest

import attnfig
from tests.support.checkpoints import DECODER, TRANSLATOR, real
from tests.support.figures import ROOT, draw, words

KEEP = {"output_attentions": True, "return_dict_in_generate": True}
PROMPT = "The kettle on the stove"
SOURCE = "translate English to French: The cat is black."
CACHES = [{}, {"use_cache": False}, {"cache_implementation": "static"}]
CAUSAL = np.tri(6) / np.arange(1, 7)[:, None]


def with_models(test):
    return pytest.mark.slow(pytest.mark.needs("torch", "transformers")(test))


def stacked(layers):
    return np.stack([layer.detach().numpy() for layer in layers])


def table(**keys):
    found = attnfig.figure(kind="heatmap", strict=True, **keys).numbers()["weights"]
    return found["rows"], found["columns"], np.array(found["values"], float)


def steps_of(*matrices):
    return tuple((np.array(matrix)[None, None],) for matrix in matrices)


def test_the_example_is_one_causal_map_that_says_what_it_lacks():
    spec = ROOT / "specs/analysis/generate.yaml"
    values = np.array(attnfig.figure(spec, strict=True).numbers()["weights"]["values"], float)
    assert np.array_equal(np.isnan(values), ~np.tri(7, dtype=bool))
    assert values[3, :4] == pytest.approx([0.33, 0.11, 0.51, 0.05], abs=0.005)
    assert "last generated token has no row" in " ".join(words(draw(spec)))


@with_models
@pytest.mark.parametrize("cache", CACHES, ids=str)
@pytest.mark.parametrize("n_new", [1, 4])
def test_a_decoder_as_an_object_a_tuple_or_a_file(cache, n_new, opened, tmp_path):
    import torch

    tokenizer, network = real(DECODER)
    inputs, more = (
        tokenizer(PROMPT, return_tensors="pt"),
        {"output_scores": True, "output_hidden_states": True},
    )
    output = network.generate(**inputs, max_new_tokens=n_new, **KEEP, **cache, **more)
    expected = stacked(network(output.sequences[:, :-1], output_attentions=True).attentions)
    torch.save(output, tmp_path / "whole.pt")
    torch.save(output.attentions, tmp_path / "steps.pt")
    for source in (output, output.attentions, tmp_path / "whole.pt", tmp_path / "steps.pt"):
        np.testing.assert_allclose(opened.whole(source), expected, atol=1e-5)
        assert np.array_equal(opened(source).absent, ~np.tri(4 + n_new, dtype=bool))


@with_models
@pytest.mark.parametrize("options", [*CACHES, {"num_beams": 3, "num_return_sequences": 2}], ids=str)
def test_an_encoder_decoder(options, opened):
    tokenizer, network = real(TRANSLATOR)
    inputs = tokenizer(SOURCE, return_tensors="pt")
    output = network.generate(**inputs, max_new_tokens=4, **KEEP, **options)
    source = inputs["input_ids"].expand(len(output.sequences), -1)
    whole = network(source, decoder_input_ids=output.sequences[:, :-1], output_attentions=True)
    assert opened(output).array_name == "cross_attentions"
    for name in ("cross_attentions", "decoder_attentions"):
        np.testing.assert_allclose(opened.whole(output, array=name), stacked(whole[name]), atol=1e-5)
        assert (opened(output, array=name).absent is None) == (name == "cross_attentions")
        if "num_beams" in options:
            assert "may be beams" in opened.refusal(output[name])
        else:
            np.testing.assert_allclose(opened.whole(output[name]), stacked(whole[name]), atol=1e-5)
            assert (opened(output[name]).absent is None) == (name == "cross_attentions")


@with_models
@pytest.mark.parametrize("cache", CACHES[:2], ids=str)
def test_beams_are_followed_or_refused(cache, opened):
    tokenizer, network = real(DECODER)
    inputs = tokenizer(PROMPT, return_tensors="pt")
    output = network.generate(
        **inputs, max_new_tokens=6, num_beams=4, num_return_sequences=3, **KEEP, **cache
    )
    assert any(len(set(places)) > 1 for places in output.beam_indices.tolist())
    expected = stacked(network(output.sequences[:, :-1], output_attentions=True).attentions)
    np.testing.assert_allclose(opened.whole(output), expected, atol=1e-5)
    assert "may be beams" in opened.refusal(output.attentions)
    assert "without beam_indices" in opened.refusal({key: output[key] for key in ("sequences", "attentions")})


@with_models
def test_beams_that_end_at_different_steps():
    tokenizer, network = real(TRANSLATOR)
    texts = [SOURCE, "translate English to German: Yes."]
    inputs = tokenizer(texts, return_tensors="pt", padding=True)
    output = network.generate(**inputs, max_new_tokens=20, num_beams=2, **KEEP)
    for batch, text in enumerate(texts):
        ids = output.sequences[batch].tolist()
        alone = tokenizer(
            text, text_target=tokenizer.decode(ids, skip_special_tokens=True), return_tensors="pt"
        )
        expected = network(**alone, output_attentions=True).cross_attentions[4][0, 2]
        keys = {"keys": inputs["input_ids"], "tokenizer": tokenizer, "batch": batch, "layer": 4, "head": 2}
        rows, _, values = table(data=output, **keys)
        np.testing.assert_allclose(values[: len(expected)], expected, atol=1e-4)
        assert rows[len(expected) :] == ["</s>"] * 3 * batch
        assert np.isnan(values[len(expected) :]).all()


@with_models
@pytest.mark.parametrize("cache", CACHES, ids=str)
def test_a_batch_with_padding_on_the_left(cache):
    tokenizer, network = real(DECODER)
    tokenizer = copy.deepcopy(tokenizer)
    tokenizer.pad_token, tokenizer.padding_side = tokenizer.eos_token, "left"
    inputs = tokenizer([PROMPT, "A cat"], return_tensors="pt", padding=True)
    output = network.generate(**inputs, max_new_tokens=3, **KEEP, **cache)
    for batch, n_padding in enumerate((0, 3)):
        ids = output.sequences[batch, n_padding:-1]
        expected = network(ids[None], output_attentions=True).attentions[4][0, 3].numpy()
        rows, columns, values = table(data=output, tokenizer=tokenizer, batch=batch, layer=4, head=3)
        assert rows == columns and rows[:2] == [["The", "kettle"], ["A", "cat"]][batch]
        np.testing.assert_allclose(values, np.where(np.tri(len(ids)), expected, np.nan), atol=1e-4)


@with_models
@pytest.mark.parametrize("cache", CACHES, ids=str)
@pytest.mark.parametrize("n_prompt", [2, 4, 7])
@pytest.mark.parametrize("kind", ["mistral", "gemma2"])
def test_a_sliding_window_in_all_layers_or_in_some(kind, n_prompt, cache, opened):
    import torch
    import transformers

    sizes = {"hidden_size": 16, "intermediate_size": 8, "num_hidden_layers": 2, "head_dim": 8}
    sizes |= {"num_attention_heads": 2, "num_key_value_heads": 2, "sliding_window": 4, "vocab_size": 30}
    config = transformers.AutoConfig.for_model(kind, **sizes, eos_token_id=None, initializer_range=0.5)
    torch.manual_seed(0)
    network = transformers.AutoModelForCausalLM.from_config(config, attn_implementation="eager").eval()
    output = network.generate(torch.arange(3, 3 + n_prompt)[None], max_new_tokens=6, **KEEP, **cache)
    expected = stacked(network(output.sequences[:, :-1], output_attentions=True).attentions)
    for source in (output, output.attentions):
        np.testing.assert_allclose(opened.whole(source), expected, atol=1e-5)
        assert ("the last 4 keys" in opened.notes[0]) == ("use_cache" not in cache)


@with_models
def test_a_prompt_that_was_in_the_cache_has_columns_but_no_rows():
    tokenizer, network = real(DECODER)
    inputs = tokenizer(PROMPT, return_tensors="pt")
    output = network.generate(**inputs, max_new_tokens=3, prefill_chunk_size=3, **KEEP)
    expected = network(output.sequences[:, :-1], output_attentions=True).attentions[4][0, 3].numpy()
    rows, columns, values = table(data=output, tokenizer=tokenizer, layer=4, head=3)
    assert rows == columns[3:] and rows[0] == "the"
    np.testing.assert_allclose(values, np.where(np.tri(7), expected, np.nan)[3:], atol=1e-4)


def test_a_prompt_that_sees_its_later_keys_keeps_them(opened):
    data = opened(steps_of(np.full((2, 2), 0.5), [[0.2, 0.3, 0.5]]))
    assert data.read(0, 0, 0).tolist() == [[0.5, 0.5, 0], [0.5, 0.5, 0], [0.2, 0.3, 0.5]]
    assert np.argwhere(data.absent).tolist() == [[0, 2], [1, 2]]


def test_one_head_is_read_alone(opened):
    from attnfig.data.readers.base import Array

    asked = []

    def lazy(matrix):
        def take(index):
            asked.append(index[1])
            return np.tile(matrix, (1, 8, 1, 1))[index]

        return Array((1, 8, *matrix.shape), "float64", take)

    data = opened([[lazy(CAUSAL[:4, :4])], [lazy(CAUSAL[4:5, :5])], [lazy(CAUSAL[5:])]])
    assert asked == [0]
    assert np.array_equal(data.read(0, 5, 0), CAUSAL)
    assert asked == [0, 5, 5, 5]


def test_what_cannot_be_placed_is_refused(opened):
    steps, ids = steps_of(CAUSAL[:4, :4], CAUSAL[4:5, :5]), np.zeros((1, 6), int)
    for source, keys, cause in [
        (steps_of(CAUSAL[:4, :4], CAUSAL[2:3, :3], CAUSAL[3:4, :4]), {}, "not as a sliding window"),
        ({"sequences": ids, "attentions": steps_of(CAUSAL[5:], CAUSAL[5:])}, {}, "positions are not known"),
        (steps_of(CAUSAL[:4, :4], np.eye(5)), {}, "several runs of a model"),
        ({"sequences": ids, "attentions": ((), ())}, {}, 'attn_implementation="eager"'),
        ({"sequences": ids, "attentions": steps, "beam_indices": [[0, 7]]}, {}, "do not fit its steps"),
        (steps, {"axes": ["batch", "layer", "head", "query", "key"]}, "remove `axes`"),
    ]:
        assert cause in opened.refusal(source, **keys)
    assert opened(steps, array="1").shape == (1, 5)


def test_tokens_are_those_of_the_whole_sequence():
    steps = steps_of(CAUSAL[:2, :2], CAUSAL[2:3, :3])
    assert (
        table(data=steps, tokens=list("abcd"))[0] == table(data=steps, tokens=list("abc"))[1] == list("abc")
    )
    assert table(data={"attentions": steps, "tokens": list("abcd")})[:2] == (list("abc"),) * 2
    with pytest.raises(attnfig.Error, match="tokens of the whole sequence"):
        table(data=steps, tokens=list("ab"))
