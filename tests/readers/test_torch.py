import numpy as np
import pytest

pytestmark = pytest.mark.needs("torch")


@pytest.fixture
def torch():
    import torch

    return torch


@pytest.fixture(params=["file", "memory"])
def given(request, torch, tmp_path):
    def give(value):
        if request.param == "memory":
            return value
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.pt"
        torch.save(value, path)
        return path

    return give


def test_views_and_types(torch, given, opened, weights):
    whole = torch.tensor(weights)
    labelled = whole.clone()
    labelled.note = "an attribute"
    for tensor in [
        whole.transpose(-1, -2),
        whole[1:, :, ::2, 1:4, 2:],
        whole.permute(2, 1, 0, 3, 4),
        whole[:1].expand(3, -1, -1, -1, -1),
        whole.bfloat16()[1:].mT,
        whole.half(),
        whole > 0.2,
        (whole * 99).to(torch.uint16),
        torch.nn.Parameter(whole),
        whole.clone().requires_grad_() * 2,
        labelled,
    ]:
        assert np.array_equal(opened.whole(given(tensor)), tensor.detach().double().numpy())


def test_containers(torch, given, opened, weights, tokens):
    layers = torch.tensor(weights).unbind()
    for value in [
        layers,
        list(layers),
        {i: layers[i] for i in (2, 0, 1)},
        {"run": {"attentions": layers, "size": layers[0].shape}, "input_ids": torch.ones(2, 5).long()},
        {f"blocks.{i}.attn.hook_pattern": layer for i, layer in enumerate(layers)},
        (torch.ones(2, 5, 8), layers),
        {"attention": weights, "device": torch.device("cpu"), "dtype": torch.float32},
    ]:
        assert np.array_equal(opened.whole(given(value)), weights)
    assert opened(given((layers, tokens))).tokens(0) == (tokens, tokens)


def test_layers_that_were_not_kept_leave_the_numbers_alone(torch, given, opened, weights):
    data = opened(given([None, torch.tensor(weights[1]), torch.tensor(weights[2])]))
    assert data.layers == [1, 2]
    assert np.array_equal(data.read(2, 1, 0), weights[2, 0, 1])


@pytest.mark.needs("transformers")
def test_a_models_whole_output(torch, given, opened):
    from transformers import GPT2Config, GPT2Model

    config = GPT2Config(n_layer=2, n_head=2, n_embd=8, attn_implementation="eager")
    output = GPT2Model(config).eval()(
        torch.tensor([[1, 2, 3]]), output_attentions=True, output_hidden_states=True
    )
    assert np.array_equal(opened.whole(given(output)), torch.stack(output.attentions).detach().numpy())


def test_what_is_refused(torch, opened, tmp_path):
    torch.save(torch.eye(2), tmp_path / "old.pt", _use_new_zipfile_serialization=False)
    assert "legacy format" in opened.refusal(tmp_path / "old.pt")
    torch.save(torch.nn.Linear(2, 2), tmp_path / "model.pt")
    assert "Linear, which is not on the allow-list" in opened.refusal(tmp_path / "model.pt")
    torch.save(torch.eye(2, dtype=torch.complex64), tmp_path / "complex.pt")
    assert "complex64" in opened.refusal(tmp_path / "complex.pt")
