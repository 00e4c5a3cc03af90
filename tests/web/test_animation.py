"""The formats svg-animated, gif and apng."""

import io
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.support.browser import chromium, difference, screenshot, show_svg
from tests.support.figures import draw, messages, output
from tests.support.web import ALIKE, DPI, NONE, example, in_browser, png_of

THREE = "{kind: scaled-dot-product, reveal: [q, k, softmax], frame_seconds: 0.4}"
SEEK = "document.getAnimations().forEach(one => { one.pause(); one.currentTime = arguments[0] })"


def frames_of(movie):
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(movie)))
    return [(frame.convert("RGBA"), frame.info.get("duration")) for frame in frames]


@in_browser
@pytest.mark.parametrize("name", ["reveal-steps", "reveal-panels", "field-cooling"])
def test_the_svg_shows_each_frame_in_its_turn(name, browser, tmp_path):
    drawn = draw(example(name), "frame_seconds=2")
    show_svg(browser, tmp_path, output(drawn, "svg-animated"), drawn.scene, DPI, inline=True)
    for n, frame in enumerate([*drawn.frames, drawn.frames[0]]):
        browser.execute_script(SEEK, 2000 * n + 1000)
        assert difference(screenshot(browser), png_of(frame)) <= ALIKE, n


@in_browser
def test_the_svg_plays_in_an_img(browser, tmp_path):
    drawn = draw(THREE)
    show_svg(browser, tmp_path, output(drawn, "svg-animated"), drawn.scene, DPI)
    unseen, deadline = [png_of(frame) for frame in drawn.frames], time.monotonic() + 60
    while unseen and time.monotonic() < deadline:
        shown = screenshot(browser)
        unseen = [frame for frame in unseen if difference(shown, frame) > ALIKE]
    assert not unseen


@in_browser
@pytest.mark.parametrize("name", ["reveal-steps", "field-cooling"])
def test_a_reader_who_asks_for_less_motion_sees_the_finished_figure(name, tmp_path):
    drawn = draw(example(name), "frame_seconds=60")
    assert difference(png_of(drawn.frames[0]), png_of(drawn)) > ALIKE
    with chromium(tmp_path / "profile", "force-prefers-reduced-motion") as browser:
        shown = show_svg(browser, tmp_path, output(drawn, "svg-animated"), drawn.scene, DPI)
    assert difference(shown, png_of(drawn)) <= ALIKE


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["transformer", "reveal-steps", "steps-multi-head", "head-grid", "overlay-heads", "lines"]
)
@pytest.mark.parametrize("theme", ["theme=paper", NONE])
def test_an_animated_reveal_is_little_larger_than_the_still(name, theme):
    drawn = draw(example(name), "reveal=steps", theme)
    assert len(drawn.frames) > 1
    assert len(output(drawn, "svg-animated")) < 1.5 * len(output(drawn, "svg"))


@pytest.mark.parametrize(
    "engine",
    [
        "embedded",
        *(pytest.param(e, marks=pytest.mark.needs(t)) for e, t in [("pdflatex",) * 2, ("typst", "cetz")]),
    ],
)
@pytest.mark.parametrize(("format", "most"), [("apng", 0), ("gif", 12)])
def test_a_movie_has_the_pngs_of_its_engine_at_its_dpi(format, most, engine):
    drawn = draw(THREE)
    movie = output(drawn, format, engine, dpi=110)
    assert Image.open(io.BytesIO(movie)).info["loop"] == 0
    for (shown, duration), frame in zip(frames_of(movie), drawn.frames, strict=True):
        errors = np.abs(np.asarray(shown, int) - np.asarray(png_of(frame, engine, 110).convert("RGBA")))
        assert errors.max() <= most and np.median(errors) == 0
        assert duration == 400


def test_frames_that_look_alike_add_up_their_time():
    spec = "{kind: flow, stack: [{id: a, block: a}, {id: b, block: b}, {id: c, block: c}], reveal: [a, b, c]}"
    drawn = draw(spec)
    drawn = drawn._replace(frames=(drawn.frames[0], *drawn.frames))
    for format in ("gif", "apng"):
        assert [time for _, time in frames_of(output(drawn, format, dpi=50))] == [2000, 1000, 1000]


def test_an_apng_is_transparent_and_a_gif_says_that_it_is_not(cli):
    Path("a.yaml").write_text(THREE)
    result = cli("build", "a.yaml", "-f", "gif,apng", "--set", NONE, "-o", ".", "--dpi", 50)
    assert result.stderr.count("a GIF cannot be partly transparent") == 1
    corners = [
        {frame.getpixel((0, 0))[3] for frame, _ in frames_of(Path(f).read_bytes())}
        for f in ("a.apng", "a.gif")
    ]
    assert corners == [{0}, {255}]


@pytest.mark.parametrize("format", ["svg-animated", "gif", "apng"])
def test_a_figure_with_no_frames_gives_a_still_and_says_so(format, cli):
    result = cli("emit", "-", "-f", format, "--strict", "--dpi", 50, input="kind: multi-head")
    assert result.exit_code == 0 and f"so the format {format} gives a still" in result.stderr
    if format == "svg-animated":
        assert "Concat" in result.stdout and "@keyframes" not in result.stdout
    else:
        assert len(frames_of(result.stdout_bytes)) == 1


@pytest.mark.parametrize("format", ["gif", "apng"])
def test_too_many_pixels_are_refused(format, cli):
    result = cli("emit", "-", "-f", format, "--dpi", 4000, input=THREE)
    assert result.exit_code == 1
    assert "the 3 frames together would have" in result.stderr and "use --dpi" in result.stderr


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("{kind: multi-head, frame_seconds: 2}", 'warning: the figure has no frames, so its "frame_seconds"'),
        ("{kind: multi-head, reveal: steps, frame_seconds: 61}", "60"),
        ("{kind: multi-head, reveal: steps, frame_seconds: 0}", "0.02"),
        ("{kind: panels, panels: [{kind: multi-head, frame_seconds: 2}]}", "is for the whole figure"),
    ],
)
def test_frame_seconds_that_cannot_take_effect_get_a_message(spec, words):
    (message,) = messages(spec)
    assert words in message


def test_a_shared_style_may_set_frame_seconds_for_other_figures(cli):
    Path("style.yaml").write_text("frame_seconds: 2")
    Path("a.yaml").write_text("{kind: multi-head, extends: style.yaml}")
    result = cli("check", "a.yaml", "--strict")
    assert result.exit_code == 0 and "changes nothing" in result.stderr


@pytest.mark.slow
def test_the_bytes_are_the_same_in_every_process(tmp_path):
    def built(seed):
        formats, folder = "svg,svg-text,svg-animated,gif,apng", tmp_path / seed
        command = ["build", example("reveal-groups"), "-f", formats, "--set", "theme=auto", "-o", folder]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-m", "attnfig", *command, "--dpi=50"], env=environment, check=True)
        return {path.name: path.read_bytes() for path in folder.glob("reveal-groups.*") if path.is_file()}

    assert len(first := built("1")) == 5 and first == built("2")
