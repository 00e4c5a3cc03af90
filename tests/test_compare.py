import pytest
from PIL import Image

from tools.compare import write_sheet

pytestmark = pytest.mark.slow


def test_the_sheet_has_what_changed_grew_went_or_came(tmp_path):
    blank, dotted = Image.new("RGB", (9, 9), "white"), Image.new("RGB", (9, 9), "white")
    dotted.putpixel((4, 4), (255, 200, 255))
    sides = {
        "before": {"same": dotted, "changed": blank, "grew": blank, "went": blank},
        "after": {"same": dotted, "changed": dotted, "grew": blank.resize((9, 10)), "came": blank},
    }
    for side, pictures in sides.items():
        (tmp_path / side).mkdir()
        for name, picture in pictures.items():
            picture.save(tmp_path / side / f"{name}.png")
    differing, count = write_sheet(tmp_path / "before", tmp_path / "after", tmp_path / "sheet")
    assert (differing, count) == (["came.png", "changed.png", "grew.png", "went.png"], 5)
    assert (tmp_path / "sheet/index.html").read_text().count("<img") == 4
    pair = Image.open(tmp_path / "sheet/2.png")
    assert [pair.getpixel((x, 4)) for x in (4, 37)] == [(255, 255, 255), (255, 200, 255)]
