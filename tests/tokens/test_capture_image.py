import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support.checkpoints import VISION, real
from tests.support.figures import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.needs("torch", "transformers")]

CAT = ROOT / "specs/data/cat.jpg"
SMALL = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
PATCHES = SMALL | {"image_size": 12, "patch_size": 4}


def save_tiny(kind, **settings):
    import transformers

    transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **settings)).save_pretrained(
        "m"
    )
    processor = {"image_processor_type": "ViTImageProcessor", "size": {"height": 12, "width": 12}}
    Path("m/preprocessor_config.json").write_text(json.dumps(processor))
    return "m"


def overlaid(cli, layer):
    Path("a.yaml").write_text(f"kind: overlay\ndata: a.npz\nimage: a.input.png\nlayer: {layer}\nhead: 1")
    result = cli("emit", "a.yaml", "-f", "numbers", "--strict")
    assert result.exit_code == 0, result.stderr
    return np.array(json.loads(result.stdout)["weights"]["values"])


def test_an_overlay_shows_the_models_own_attention_on_the_picture_that_it_saw(cli):
    processor, network = real(VISION)
    image = Image.open(CAT).crop((0, 40, 224, 190))
    image.save("wide.png")
    result = cli("capture", VISION, "--image", "wide.png", "-o", "a.npz")
    assert "wrote a.npz and a.input.png: 12 layers, 6 heads, 16 by 16 patches after 1 token" in result.stdout
    assert "running the model" in result.stderr
    pixels = processor(images=image, return_tensors="pt")["pixel_values"]
    row = network(pixels, output_attentions=True).attentions[11][0, 1, 0, 1:]
    np.testing.assert_allclose(overlaid(cli, 11), row.reshape(16, 16), atol=1e-5)
    seen = (np.asarray(Image.open("a.input.png")) / 255 - processor.image_mean) / processor.image_std
    np.testing.assert_allclose(seen, pixels[0].permute(1, 2, 0), atol=0.01)


@pytest.mark.parametrize(
    ("kind", "settings", "leading"),
    [
        ("vit", PATCHES, ["[CLS]"]),
        ("deit", PATCHES, ["[CLS]", "[DIST]"]),
        ("dinov2_with_registers", PATCHES | {"num_register_tokens": 2}, ["[CLS]", "[REG]", "[REG]"]),
        ("clip", {"vision_config": PATCHES, "text_config": SMALL}, ["[CLS]"]),
        ("siglip", {"vision_config": PATCHES, "text_config": SMALL}, []),
    ],
)
def test_the_tokens_say_where_the_patches_are(kind, settings, leading, cli):
    result = cli("capture", save_tiny(kind, **settings), "--image", CAT, "-o", "a.npz")
    assert result.exit_code == 0, result.stderr
    saved = np.load("a.npz")
    assert saved["tokens"].tolist() == leading + ["<image>"] * 9
    np.testing.assert_allclose(overlaid(cli, 0).ravel(), saved["attention"][0, 1, 0, -9:], atol=1e-5)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [("swin", "one grid"), ("vit_mae", "one grid"), ("resnet", "one grid"), ("bert", "not take an image")],
)
def test_a_model_without_one_grid_of_patches_is_refused(kind, cause, cli):
    Path("config.json").write_text(json.dumps({"model_type": kind}))
    assert cause in cli("capture", ".", "--image", CAT, "-o", "a.npz").stderr


def test_a_picture_of_the_users_own_is_kept(cli):
    command = ("capture", save_tiny("vit", **PATCHES), "-o", "a.npz", "--image")
    Image.open(CAT).save("a.input.png")
    own = Path("a.input.png").read_bytes()
    assert "capture did not write it" in cli(*command, CAT).stderr
    assert "is the image itself" in cli(*command, "a.input.png", "--force").stderr
    assert Path("a.input.png").read_bytes() == own
    assert cli(*command, CAT, "--force").exit_code == cli(*command, CAT).exit_code == 0


@pytest.mark.parametrize("more", [["a cat"], ["--chat"], ["--generate", "0"], ["--target", "x"]])
def test_an_image_takes_no_options_of_a_text(more, cli):
    assert "--image goes with no" in cli("capture", "m", *more, "--image", CAT, "-o", "a.npz").stderr
    assert "give a TEXT, or --image" in cli("capture", "m", "-o", "a.npz").stderr
