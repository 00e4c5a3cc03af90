"""A build removes or replaces only what attnfig wrote and nothing else needs."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

import attnfig
from attnfig.backends.stamp import stamped, unstamped_png
from attnfig.inputs import digest
from tests.support import pdfs, processes

OVERLAY = "kind: overlay\nimage: {}\nprefix_tokens: 0\nweights: [[0.1, 0.2, 0.3, 0.4]]\n"
FLOW = "kind: flow\nstack: [{block: One}, {block: Two}]\n"
IMAGE = Path("build/a.assets/1.png")


def paint(path, color="teal"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (32, 32), color).save(path)
    return Path(path).read_bytes()


def edit(path):
    Path(path).write_text(Path(path).read_text("utf-8") + "% mine\n", "utf-8")


@pytest.fixture
def build(cli):
    paint("photo.png")
    Path("a.yaml").write_text(OVERLAY.format("photo.png"))
    return lambda *options, formats="tikz": cli("build", "a.yaml", "-f", formats, *options)


@pytest.mark.parametrize("options", [(), ("--force",)])
def test_only_attnfigs_own_stale_images_are_removed(build, options):
    build()
    own = paint("build/a.assets/2024.png")
    shutil.copy(IMAGE, "build/a.assets/7.png")
    shutil.rmtree("build/.attnfig-cache")
    Path("a.yaml").write_text(FLOW)
    assert build(*options).exit_code == 0
    assert sorted(path.name for path in IMAGE.parent.iterdir()) == ["2024.png", "7.png"]
    assert Path("build/a.assets/2024.png").read_bytes() == own


@pytest.mark.parametrize("is_built", [False, True])
def test_an_image_of_the_users_is_replaced_only_by_force(build, is_built):
    if is_built:
        build()
    own = paint(IMAGE, "red")
    assert f"{IMAGE} was not written by attnfig" in build().stderr
    with pytest.raises(attnfig.Error, match="was not written by attnfig"):
        attnfig.figure("a.yaml").save("build/a.tex")
    assert IMAGE.read_bytes() == own
    assert build("--force").exit_code == 0
    assert IMAGE.read_bytes() != own


def test_an_image_is_replaced_with_no_cache_and_no_source(build):
    attnfig.figure("a.yaml").save("build/a.tikz").unlink()
    before = IMAGE.read_bytes()
    paint("photo.png", "red")
    assert build().exit_code == 0
    assert IMAGE.read_bytes() != before


@pytest.mark.parametrize(("name", "status"), [("1.png", 1), ("50.png", 0)])
def test_the_figures_input_among_its_images_stays(build, name, status):
    own = paint(f"build/a.assets/{name}")
    assert build("--force", "--set", f"image=build/a.assets/{name}").exit_code == status
    assert Path("build/a.assets", name).read_bytes() == own


@pytest.mark.parametrize("kept", ["a.tikz", "mine.tikz"])
def test_an_edited_source_keeps_its_image(build, kept):
    build()
    before = IMAGE.read_bytes()
    edit(Path("build/a.tikz").rename(f"build/{kept}"))
    assert build(formats="tex").exit_code == 0
    paint("photo.png", "red")
    assert f"build/{kept} loads {IMAGE}, which would change" in build(formats="tex").stderr
    Path("a.yaml").write_text(FLOW)
    assert build("--force", formats="tex").exit_code == 0
    assert IMAGE.read_bytes() == before


def test_an_untouched_source_of_the_other_format_keeps_its_image_but_stops_nothing(build):
    build(formats="tex,tikz")
    paint("photo.png", "red")
    assert build().exit_code == 0
    Path("a.yaml").write_text(FLOW)
    build()
    assert IMAGE.exists()
    build(formats="tex")
    assert not IMAGE.parent.exists()


def test_an_edited_frame_keeps_its_image(build):
    build("--set", "reveal=steps")
    edit("build/a.steps/1.tikz")
    paint("photo.png", "red")
    assert "1.tikz loads" in build("--set", "reveal=steps", formats="tex").stderr
    assert build().exit_code == 0
    assert sorted(path.name for path in Path("build/a.steps").iterdir()) == ["1.assets", "1.tikz"]


def as_before_images_had_stamps():
    for image in IMAGE.parent.iterdir():
        image.write_bytes(unstamped_png(image.read_bytes(), image)[0])
    text = Path("build/a.tikz").read_text("utf-8").partition("\n")[2]
    Path("build/a.tikz").write_text(stamped(re.sub(r".*\\checksum.*\n", "", text), "%"), "utf-8")
    for path in Path("build/.attnfig-cache").glob(".[0-9a-f]*"):
        entry = json.loads(path.read_bytes().partition(b"\n")[2])
        entry["outputs"] = {name: digest(Path("build", name).read_bytes()) for name in entry["outputs"]}
        text = json.dumps(entry | {"key": "older"})
        path.write_text(f"{digest(text.encode())}\n{text}")


@pytest.mark.parametrize("has_cache", [True, False])
def test_an_older_output_folder_is_built_again(build, has_cache):
    build()
    as_before_images_had_stamps()
    if not has_cache:
        shutil.rmtree("build/.attnfig-cache")
    paint("photo.png", "red")
    assert build().exit_code == 0
    assert unstamped_png(IMAGE.read_bytes(), IMAGE)[1]


def test_an_older_cache_tells_a_retouched_image(build):
    build()
    as_before_images_had_stamps()
    own = paint(IMAGE, "red")
    assert (build().exit_code, IMAGE.read_bytes()) == (1, own)


def test_a_picture_of_the_users_among_the_frames_is_replaced_only_by_force(build):
    own = paint("build/a.steps/1.png", "red")
    assert "1.png was not written by attnfig" in build("--set", "reveal=steps", formats="png").stderr
    assert Path("build/a.steps/1.png").read_bytes() == own
    assert build("--set", "reveal=steps", "--force", formats="png").exit_code == 0


def test_a_stale_frame_that_a_figure_reads_stays(build, cli):
    build("--set", "reveal=steps", formats="png")
    Path("b.yaml").write_text(OVERLAY.format("build/a.steps/1.png"))
    cli("build", "a.yaml", "b.yaml", "-f", "png")
    assert [path.name for path in Path("build/a.steps").iterdir()] == ["1.png"]


def test_the_gallery_keeps_a_script_of_the_users(build, cli):
    script = Path("gallery/index.sources/0123456789abcdef.js")
    script.parent.mkdir(parents=True)
    script.write_text("mine")
    assert cli("gallery", "a.yaml").exit_code == 0
    assert script.read_text() == "mine"


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("order", [1, -1])
def test_no_figure_overwrites_what_another_reads(build, n_jobs, order):
    before = Path("photo.png").read_bytes()
    Path("photo.yaml").write_text(FLOW)
    specs = ["a.yaml", "photo.yaml"][::order]
    result = processes.attnfig("build", *specs, "-o", ".", "-f", "png", "-j", n_jobs, "--force")
    assert "photo.yaml: error: a.yaml reads photo.png" in result.stderr
    assert result.stdout.endswith("1 built, 0 unchanged, 1 failed\n")
    assert Path("photo.png").read_bytes() == before


@pytest.mark.parametrize(
    "reader",
    [
        OVERLAY.format("link.png"),
        OVERLAY.format("photo.png") + "title: [broken",
        OVERLAY.format("photo.png").replace("overlay", "overlya"),
        "extends: base.yaml",
        "kind: panels\npanels: [{kind: overlay, image: photo.png, prefix_tokens: 0, weights: [[1,0,0,0]]}]",
    ],
)
@pytest.mark.parametrize("is_cached", [False, True])
def test_a_reader_counts_however_it_names_the_file(build, cli, reader, is_cached):
    before = Path("photo.png").read_bytes()
    Path("link.png").symlink_to("photo.png")
    Path("base.yaml").write_text(OVERLAY.format("photo.png"))
    Path("a.yaml").write_text(reader)
    if is_cached:
        build("-o", ".", formats="png")
    Path("photo.yaml").write_text(FLOW)
    assert "a.yaml reads photo.png" in cli("build", "photo.yaml", "a.yaml", "-o", ".", "-f", "png").stderr
    assert Path("photo.png").read_bytes() == before


def test_a_label_that_looks_like_a_file_stops_nothing(cli):
    Path("a.yaml").write_text(FLOW + "title: b.png")
    Path("b.yaml").write_text(FLOW)
    assert cli("build", ".", "-o", ".", "-f", "png").exit_code == 0


@pytest.mark.parametrize(("name", "format"), [("a.assets/1.png", "tikz"), ("a.steps/1.png", "png")])
def test_frames_and_images_do_not_overwrite_what_another_reads(build, cli, name, format):
    own = paint(f"build/{name}")
    Path("b.yaml").write_text(OVERLAY.format(f"build/{name}"))
    result = cli("build", ".", "-f", format, "--force", "--set", "reveal=steps")
    assert f"b.yaml reads build/{name}" in result.stderr
    assert Path("build", name).read_bytes() == own


@pytest.mark.parametrize("name", ["a.yaml", "photo.png", "build/a.tikz"])
def test_a_depfile_overwrites_no_input_and_no_figure(build, name):
    build()
    before = Path(name).read_bytes()
    assert (build("--force", "--depfile", name).exit_code, Path(name).read_bytes()) == (1, before)


@pytest.mark.parametrize("name", ["a.svg", "a.tikz", "a.steps/1.svg", "a.assets/1.png", "a.d"])
def test_a_link_is_written_through(build, name):
    link, target = Path("build", name), Path("paper/linked").absolute()
    link.parent.mkdir(parents=True)
    link.symlink_to(target)
    seen = set()
    for photo, color in (("photo.png", "teal"), ("other.png", "red")):
        paint(photo, color)
        options = "--set", "reveal=steps", "--set", f"image={photo}", "--depfile", "build/a.d"
        assert build(*options, formats="svg,tikz").exit_code == 0
        assert link.is_symlink()
        seen.add(target.read_bytes())
    assert len(seen) == 2


def test_a_linked_source_has_its_images_at_both_ends(build):
    Path("build").symlink_to("not yet")
    Path("not yet").mkdir()
    Path("build/a.tikz").symlink_to("../paper/figure.tikz")
    assert build().exit_code == 0
    assert Path("paper/a.assets/1.png").read_bytes() == IMAGE.read_bytes()
    assert "1 unchanged" in build().stdout


def test_an_output_folder_may_be_a_dangling_link(build):
    Path("build").symlink_to("paper/figures")
    assert build().exit_code == 0
    assert Path("paper/figures/a.assets/1.png").exists()


@pytest.mark.parametrize(
    ("target", "message"), [("a.pdf", "cycle"), ("a.svg", "same file"), ("b.pdf", "too")]
)
def test_links_that_collide_are_refused(build, cli, target, message):
    Path("b.yaml").write_text(FLOW)
    Path("build").mkdir()
    Path("build/a.pdf").symlink_to(target)
    assert message in cli("build", ".", "-f", "pdf,svg").stderr
    assert Path("build/a.pdf").is_symlink()


@pytest.mark.needs("pdflatex")
def test_an_externalized_picture_follows_its_image(build):
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{tikz}\usetikzlibrary{external}\tikzexternalize"
        r"\begin{document}\input{build/a.tikz}\end{document}"
    )
    pictures = []
    for color in ("teal", "red"):
        paint("photo.png", color)
        build()
        subprocess.run(
            ["pdflatex", "-shell-escape", "-halt-on-error", "paper"], capture_output=True, check=True
        )
        pictures.append(pdfs.pixels(Path("paper.pdf").read_bytes()).tobytes())
    assert pictures[0] != pictures[1]
