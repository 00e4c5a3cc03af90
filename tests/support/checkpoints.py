"""Small real models, loaded once. A test skips if its model cannot be downloaded."""

import functools

import pytest

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DECODER = "distilbert/distilgpt2"
TRANSLATOR = "google-t5/t5-small"
CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
VISION = "facebook/dinov2-small"


@functools.cache
def _download(name):
    import transformers

    writer = transformers.AutoModelForCausalLM
    loaders = {TRANSLATOR: transformers.AutoModelForSeq2SeqLM, DECODER: writer, CHAT: writer}
    reader = transformers.AutoImageProcessor if name == VISION else transformers.AutoTokenizer
    try:
        loader = loaders.get(name, transformers.AutoModel)
        network = loader.from_pretrained(name, attn_implementation="eager", dtype="float32")
        return reader.from_pretrained(name), network.requires_grad_(False)
    except OSError as error:
        return f"{name} cannot be downloaded: {str(error).splitlines()[0]}"


def real(name):
    """Its tokenizer or image processor, and the model."""
    found = _download(name)
    if isinstance(found, str):
        pytest.skip(found)
    return found
