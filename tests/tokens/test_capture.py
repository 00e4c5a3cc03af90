import io
import json
import logging
import sys
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from attnfig.data.attention import Request, open_attention
from attnfig.data.capture import capture
from attnfig.data.checkpoint import Progress
from attnfig.errors import Problem, Report
from tests.support.checkpoints import CHAT, DECODER, ENCODER, TRANSLATOR, real

pytestmark = pytest.mark.slow

SOURCE = "translate English to French: The cat is black."
SMALL = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}

needs_extra = pytest.mark.needs("torch", "transformers")


def saved(*arguments, **options):
    data, summary = capture(*arguments, **options)
    return dict(np.load(io.BytesIO(data), allow_pickle=False)), summary


def refusal(*arguments, **options):
    with pytest.raises(Problem) as caught:
        capture(*map(str, arguments), **options)
    return caught.value.diagnostic


def assert_same(array, layers):
    assert array.dtype == np.float32
    np.testing.assert_allclose(array, np.concatenate([layer.numpy() for layer in layers]), atol=1e-6)


@pytest.fixture
def folder(tmp_path):
    """Saves a tiny model with random weights, and a tokenizer of three words."""
    import transformers

    def save(kind="bert", tokenizer=True, loader=transformers.AutoModel, **settings):
        vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b", "c"]
        config = transformers.AutoConfig.for_model(kind, vocab_size=len(vocabulary), **settings)
        loader.from_config(config).save_pretrained(tmp_path)
        if tokenizer:
            transformers.BertTokenizer({word: i for i, word in enumerate(vocabulary)}).save_pretrained(
                tmp_path
            )
        return str(tmp_path)

    return save


def change_config(tmp_path, **settings):
    path = tmp_path / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


@needs_extra
@pytest.mark.parametrize(
    ("name", "tokens"),
    [
        (ENCODER, ["[CLS]", "the", "cafe", "didn", "'", "t", "open", "[SEP]"]),
        (DECODER, ["The", "ĠcafÃ©", "Ġdidn", "'t", "Ġopen"]),
    ],
)
def test_the_file_holds_the_models_own_attention_and_raw_tokens(name, tokens, capfd):
    tokenizer, network = real(name)
    text = "The café didn't open"
    output = network(**tokenizer(text, return_tensors="pt"), output_attentions=True)
    capfd.readouterr()
    arrays, summary = saved(name, text)
    assert capfd.readouterr() == ("", "")
    assert list(arrays) == ["attention", "tokens", "axes", "model"]
    assert_same(arrays["attention"], output.attentions)
    assert arrays["tokens"].tolist() == tokens
    assert arrays["axes"].tolist() == ["layer", "head", "query", "key"]
    assert arrays["model"].tolist() == name
    assert summary == f"6 layers, 12 heads, {len(tokens)} tokens"
    assert np.triu(arrays["attention"], 1).any() == (name == ENCODER)


@needs_extra
def test_an_encoder_decoder_gives_three_stacks_whose_queries_are_the_decoders_input():
    tokenizer, network = real(TRANSLATOR)
    inputs = tokenizer(SOURCE, text_target="Un chat noir", return_tensors="pt")
    output = network(**inputs, output_attentions=True)
    arrays, summary = saved(TRANSLATOR, SOURCE, "Un chat noir")
    assert "tokens" not in arrays
    assert arrays["queries"].tolist() == ["<pad>", "▁Un", "▁chat", "▁noir"]
    assert arrays["keys"].tolist() == [*tokenizer.tokenize(SOURCE), "</s>"]
    assert_same(arrays["attention"], output.cross_attentions)
    assert_same(arrays["encoder_attention"], output.encoder_attentions)
    assert_same(arrays["decoder_attention"], output.decoder_attentions)
    assert summary == "6 layers, 8 heads, cross-attention from 4 target tokens to 11 source tokens"


@needs_extra
def test_without_a_target_the_model_writes_its_own():
    real(TRANSLATOR)
    assert capture(TRANSLATOR, SOURCE) == capture(TRANSLATOR, SOURCE, "Le chat est noir.")


@needs_extra
def test_an_output_that_does_not_end_is_not_cut_silently(monkeypatch):
    real(TRANSLATOR)
    monkeypatch.setattr("attnfig.data.capture._MOST_GENERATED", 3)
    assert "had not finished its output after 3 tokens" in refusal(TRANSLATOR, SOURCE).message


@needs_extra
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((ENCODER, "cat " * 511), f'the text has 513 tokens, and "{ENCODER}" takes at most 512'),
        ((TRANSLATOR, "cat", "chat " * 600), "the target has 601 tokens"),
        ((ENCODER, "cat", "chat"), "is not an encoder-decoder, so it takes no target"),
        ((DECODER, "cat", "chat"), "is not an encoder-decoder, so it takes no target"),
        ((ENCODER, "\u200b"), "the text is empty once the tokenizer"),
    ],
    ids=["long text", "long target", "target of an encoder", "target of a decoder", "no tokens"],
)
def test_a_text_that_does_not_suit_the_model_is_refused(arguments, message):
    real(arguments[0])
    assert message in refusal(*arguments).message


@needs_extra
def test_the_bytes_are_uncompressed_and_the_same_a_day_later(folder, monkeypatch):
    name = folder(**SMALL, attention_probs_dropout_prob=0.5)
    data, summary = capture(name, "a b c")
    assert summary == "1 layer, 2 heads, 5 tokens"
    assert {item.compress_type for item in zipfile.ZipFile(io.BytesIO(data)).infolist()} == {
        zipfile.ZIP_STORED
    }
    tomorrow = time.time() + 86400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert capture(name, "a b c")[0] == data


@needs_extra
def test_a_model_saved_in_half_precision_runs_in_full(folder):
    attention = saved(folder(**SMALL, dtype="bfloat16"), "a b c")[0]["attention"]
    np.testing.assert_allclose(attention.sum(-1), 1, atol=1e-6)


@needs_extra
def test_a_checkpoint_of_an_encoder_alone_runs_as_an_encoder(folder):
    from transformers import AutoModelForTextEncoding

    name = folder("t5", loader=AutoModelForTextEncoding, d_model=8, d_ff=8, num_layers=2, num_heads=2)
    assert capture(name, "a b")[1] == "2 layers, 2 heads, 4 tokens"


@needs_extra
def test_the_libraries_are_left_as_talkative_as_they_were(folder):
    from transformers.utils.logging import is_progress_bar_enabled

    name = folder(**SMALL)
    before = logging.getLogger("transformers").level, is_progress_bar_enabled()
    capture(name, "a")
    assert (logging.getLogger("transformers").level, is_progress_bar_enabled()) == before


@needs_extra
def test_the_models_positions_limit_the_text_where_the_tokenizer_does_not(folder):
    name = folder(**SMALL, max_position_embeddings=5)
    assert capture(name, "a b c")[1].endswith("5 tokens")
    assert "takes at most 5" in refusal(name, "a b c a").message


@needs_extra
def test_attention_too_large_to_hold_is_refused_before_the_model_runs(folder):
    name = folder(**SMALL, max_position_embeddings=20_000)
    assert "would take 2.4 GiB, and the limit is 2 GiB" in refusal(name, "a " * 18_000).message


@needs_extra
@pytest.mark.parametrize("kind", ["vit", "whisper", "wav2vec2"])
def test_a_model_of_pictures_or_sound_is_refused(kind, tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": kind}))
    assert "takes no text" in refusal(tmp_path, "a").message


@needs_extra
def test_a_model_without_attention_is_refused(folder):
    assert "gives no attention" in refusal(folder("mamba", hidden_size=8, num_hidden_layers=1), "a").message


@needs_extra
def test_a_band_of_attention_is_not_taken_for_a_map_when_it_is_square(folder):
    name = folder("longformer", **SMALL, attention_window=4)
    assert "does not give a whole map" in refusal(name, "a b c").message


@needs_extra
def test_a_folder_without_a_tokenizer_is_refused(folder):
    assert "has no tokenizer" in refusal(folder(**SMALL, tokenizer=False), "a").message


@needs_extra
def test_missing_weights_are_not_made_up(folder, tmp_path):
    name = folder(**SMALL)
    change_config(tmp_path, num_hidden_layers=2)
    assert "such as encoder.layer.1." in refusal(name, "a").message


@needs_extra
def test_damaged_weights_are_refused(folder, tmp_path):
    name = folder(**SMALL)
    (tmp_path / "model.safetensors").write_bytes(b"cut")
    assert "could not be loaded" in refusal(name, "a").message


@needs_extra
def test_a_models_own_code_is_never_run(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "comes with its own code" in refusal(tmp_path, "a").message
    assert not (tmp_path / "ran").exists()


@needs_extra
def test_a_path_that_holds_no_model_is_refused(tmp_path):
    (tmp_path / "model.bin").touch()
    assert "has no config.json" in refusal(tmp_path, "a").message
    assert "is a file" in refusal(tmp_path / "model.bin", "a").message
    assert "there is no folder" in refusal(tmp_path / "absent", "a").message


@needs_extra
@pytest.mark.parametrize(
    ("status", "code", "message"),
    [(404, "RepoNotFound", 'there is no model "some/model"'), (403, "GatedRepo", "accepted its terms")],
)
def test_the_hubs_refusal_is_explained(status, code, message, monkeypatch):
    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(status)
            self.send_header("X-Error-Code", code)
            self.end_headers()

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", address)
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            assert message in refusal("some/model", "a").message
        finally:
            server.shutdown()


@needs_extra
def test_a_model_that_is_not_at_hand_needs_the_network(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "hub cannot be reached" in refusal("some/model", "a").message


@pytest.mark.parametrize(
    ("arguments", "role"),
    [(("m", ""), "text"), (("m", " \n"), "text"), (("m", "a", ""), "target"), (("", "a"), "model's name")],
)
def test_an_empty_argument_is_refused(arguments, role):
    assert refusal(*arguments).message == f"the {role} is empty"


def test_a_text_in_another_encoding_is_refused():
    assert refusal(ENCODER, "caf\udce9").message == "the text is not valid UTF-8"


@pytest.mark.parametrize("absent", ["torch", "transformers"])
def test_without_the_extra_it_says_what_to_install(absent, monkeypatch):
    monkeypatch.setitem(sys.modules, absent, None)
    problem = refusal(ENCODER, "a cat")
    assert "needs torch and transformers" in problem.message
    assert "pip install '.[hf]'" in problem.hint


@needs_extra
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("qwen3_next", {"num_experts": 2, "num_experts_per_tok": 1, "moe_intermediate_size": 4}),
        ("lfm2", {"layer_types": ["conv", "conv", "conv", "full_attention"] * 2}),
        ("jamba", {"attn_layer_period": 4, "attn_layer_offset": 3, "use_mamba_kernels": False}),
        ("bamba", {"attn_layer_indices": [3, 7], "mamba_n_heads": 2, "mamba_chunk_size": 4}),
    ],
)
def test_a_hybrid_models_layers_keep_their_numbers(kind, settings, folder, tmp_path):
    model = folder(kind, **SMALL | {"num_hidden_layers": 8, "num_key_value_heads": 2} | settings)
    data, summary = capture(model, "a b c")
    (tmp_path / "a.npz").write_bytes(data)
    assert open_attention(Request(tmp_path / "a.npz", None), Report()).layers == [3, 7]
    assert summary.startswith("2 layers (3, 7)")


@needs_extra
@pytest.mark.parametrize(
    ("name", "value", "library"),
    [("__version__", "4.57.1", "transformers"), ("is_torch_available", lambda: False, "torch")],
)
def test_an_old_library_is_named(name, value, library, monkeypatch):
    monkeypatch.setattr(f"transformers.{name}", value)
    found = refusal(ENCODER, "a cat")
    assert found.message.startswith(library) and "too old" in found.message
    assert found.hint.endswith(f"--upgrade {library}")


@needs_extra
def test_a_decoder_goes_on_greedily_and_each_token_has_a_row(capfd):
    tokenizer, network = real(DECODER)
    ids = network.generate(**tokenizer("The kettle on the stove", return_tensors="pt"), max_new_tokens=3)
    stages = []
    capfd.readouterr()
    progress = Progress(stages.append, has_bars=False)
    arrays, summary = saved(DECODER, "The kettle on the stove", n_generated=3, progress=progress)
    assert capfd.readouterr() == ("", "")
    assert arrays["tokens"].tolist() == tokenizer.convert_ids_to_tokens(ids[0])
    assert_same(arrays["attention"], network(ids, output_attentions=True).attentions)
    assert summary == "6 layers, 12 heads, 8 tokens, the last 3 generated"
    assert [stage.split()[0] for stage in stages] == ["loading", "loading", "generating", "running"]


@needs_extra
def test_generate_takes_the_start_of_a_translation():
    real(TRANSLATOR)
    assert saved(TRANSLATOR, SOURCE, n_generated=3)[0]["queries"].tolist() == ["<pad>", "▁Le", "▁chat"]


@needs_extra
def test_a_chat_has_the_models_template_and_ends_with_its_answer():
    tokenizer, _ = real(CHAT)
    question = "What is the capital of France?"
    prompt = tokenizer.apply_chat_template(
        [{"role": "user", "content": question}], add_generation_prompt=True
    )
    prompt = tokenizer.convert_ids_to_tokens(prompt["input_ids"])
    tokens = saved(CHAT, question, chat=True, n_generated=30)[0]["tokens"].tolist()
    assert tokens[: len(prompt)] == prompt
    assert "ĠParis" in tokens[len(prompt) :]
    assert tokens[-1] == "<|im_end|>"


@needs_extra
def test_options_that_do_not_suit_the_model_are_refused(folder):
    name = folder(**SMALL)
    assert "is no decoder" in refusal(name, "a", n_generated=2).message
    assert "has no chat template" in refusal(name, "a", chat=True).message
    assert "nothing to generate" in refusal(name, "a", "b", n_generated=2).message
    assert "1 to 256 tokens" in refusal(name, "a", n_generated=0).message
    name = folder("gpt2", n_embd=8, n_layer=1, n_head=2, n_positions=6)
    assert "3 tokens and 4 to generate" in refusal(name, "a", n_generated=4).message
