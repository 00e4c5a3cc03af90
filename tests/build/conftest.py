from pathlib import Path

import pytest
from PIL import Image

FILES = {
    "style.yaml": "font_size: 9\n",
    "block.yaml": "extends: style.yaml\nkind: flow\nstack: [{block: One}]\n",
    "my map é.yaml": "kind: heatmap\ndata: data/w 1.csv\ntokens: data/tokens.txt\n",
    "data/w 1.csv": "0.25,0.75\n0.5,0.5\n",
    "data/tokens.txt": "cat\nsat\n",
    "more/photo.yaml": "kind: overlay\nimage: photo.png\nprefix_tokens: 0\nweights: [[0.1, 0.2, 0.3, 0.4]]\n",
}


@pytest.fixture
def figures(tmp_path, monkeypatch):
    """Three figures and a base, with the files that they read."""
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path("figs", name).parent.mkdir(parents=True, exist_ok=True)
        Path("figs", name).write_text(text, "utf-8")
    Image.new("RGB", (32, 32), "teal").save("figs/more/photo.png")
    return Path("figs")
