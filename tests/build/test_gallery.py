import io
import json
import os
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from attnfig.build.gallery import write_page
from attnfig.cli import attnfig
from attnfig.errors import Problem
from tests.support.browser import chromium, set_screen

ODD = "a b#1 50%41 \"q\" 'r' <i>&amp; é図?"
MARKUP = '</code></pre><script>document.title = 1</script><img src=x> &lt; <!-- " << 1 >>'
SPECS = {
    "style.yaml": "theme: dark\n",
    "night.yaml": "\n# It starts with an empty line.\nextends: style.yaml\nkind: multi-head\n",
    f"{ODD}/{ODD}.yaml": f"kind: flow\nalt: '{MARKUP}'\nstack: [{{block: '{MARKUP}'}}]\n",
    "maps/10.yaml": "kind: heatmap\ndata: noise.npy\n",
    "maps/9.yaml": "kind: scaled-dot-product\nreveal: [q, k]\n",
}
STEMS = ["night", f"{ODD}/{ODD}", "maps/9", "maps/10"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = tmp_path_factory.mktemp("gallery")
    for name, text in SPECS.items():
        (root / "specs" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "specs" / name).write_text(text, "utf-8")
    np.save(root / "specs/maps/noise.npy", np.random.default_rng(0).random((300, 300)))
    result = CliRunner().invoke(attnfig, ["gallery", str(root / "specs"), "-o", str(root / "site"), "-j1"])
    assert result.exit_code == 0, result.output
    return root


@pytest.fixture
def site(built, tmp_path):
    return Path(shutil.copytree(built / "site", tmp_path / "site"))


def figures(built, *stems):
    return [(built / f"specs/{stem}.yaml", Path(stem), []) for stem in stems]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture(scope="module")
def server(built):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=built)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def visit(browser, url, width=1400):
    browser.get("about:blank")
    set_screen(browser, width, 900)
    browser.get_log("browser"), browser.get_log("performance")
    browser.get(url)


def find(within, selector):
    return within.find_elements("css selector", selector)


def wait(browser, condition):
    return WebDriverWait(browser, 60, 0.02).until(lambda _: condition())


def load(browser, image):
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", image)
    wait(browser, lambda: image.get_property("complete"))


def requests(browser):
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    return [e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"]


def pasted(browser, button):
    wait(browser, lambda: button.text != "Copy")
    assert button.text == "Copied"
    area = browser.execute_script("return document.body.appendChild(document.createElement('textarea'))")
    area.send_keys(Keys.CONTROL, "v")
    return browser.execute_script("arguments[0].remove(); return arguments[0].value", area)


@pytest.mark.parametrize("way", ["file", "http", "no clipboard API"])
def test_images_load_and_copy_takes_the_exact_source_with_no_outside_request(built, browser, server, way):
    folder = f"{built.as_uri() if way == 'file' else server}/site/"
    visit(browser, f"{folder}index.html")
    if way == "no clipboard API":
        browser.execute_script("delete Navigator.prototype.clipboard")
    for stem, card in zip(STEMS, find(browser, "article"), strict=True):
        (image,) = find(card, "img")
        load(browser, image)
        assert image.get_property("naturalWidth") > 50
        files = [f"specs/{stem}.yaml", *["specs/style.yaml"] * (stem == "night")]
        files += [f"site/{stem}.tikz", f"site/{stem}.typ"]
        for file, button in zip(files, find(card, ".source button"), strict=True):
            button.click()
            assert pasted(browser, button) == (built / file).read_text("utf-8"), file
    urls = [url for url in requests(browser) if not url.startswith("data:")]
    assert any(url.endswith(".js") for url in urls)
    assert [url for url in urls if not url.startswith(folder)] == []
    assert browser.get_log("browser") == []


def test_odd_names_and_markup_stay_text_and_every_link_leads_somewhere(built, browser):
    visit(browser, (built / "site/index.html").as_uri())
    assert [heading.text for heading in find(browser, "h2")] == ["Top folder", ODD, "maps"]
    assert [heading.text for heading in find(browser, "h3")] == ["night", ODD, "9", "10"]
    assert (browser.title, len(find(browser, "script")), find(browser, "i")) == ("Figures", 1, [])
    alts = [image.get_attribute("alt") for image in find(browser, "img")]
    assert alts[1] == MARKUP and alts[0].startswith("night: The projections")
    for link, card in zip(find(browser, "nav a"), find(browser, "article"), strict=True):
        link.click()
        assert find(browser, ":target") == [card]
    urls = browser.execute_script("return [...document.links].map(link => link.href)")
    linked = {Path(os.fsdecode(unquote_to_bytes(urlsplit(url).path))) for url in urls}
    names = [f"{stem}.{suffix}" for stem in STEMS for suffix in ("pdf", "svg", "png", "tikz", "typ")]
    names += ["index.html", "maps/10.assets/1.png", "maps/9.steps/1.pdf", "maps/9.steps/2.pdf"]
    assert linked == {built / "site" / name for name in names}
    assert all(path.is_file() for path in linked)


def test_a_download_saves_the_file(built, browser, server, tmp_path):
    visit(browser, f"{server}/site/index.html")
    browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    find(browser, ".downloads a")[0].click()
    expected = (built / "site/night.pdf").read_bytes()
    wait(browser, lambda: [path.read_bytes() for path in tmp_path.glob("night.pdf")] == [expected])


def test_the_keyboard_reaches_a_source_and_copies_it(built, browser):
    visit(browser, (built / "site/index.html").as_uri())

    def press(key):
        ActionChains(browser).send_keys(key).perform()
        return browser.switch_to.active_element

    assert press(Keys.TAB).text == "Skip to the figures"
    press(Keys.ENTER)
    assert any(press(Keys.TAB).text.startswith("TikZ") for _ in range(15))
    press(Keys.ENTER)
    assert r"\begin{tikzpicture}" in press(Keys.TAB).text
    assert any(press(Keys.TAB).accessible_name == "Copy night.tikz" for _ in range(2))
    assert pasted(browser, press(Keys.SPACE)) == (built / "site/night.tikz").read_text("utf-8")


def test_nothing_is_wider_than_a_phone(built, browser):
    visit(browser, (built / "site/index.html").as_uri(), width=320)
    parts = "[...document.querySelectorAll('article, img, button, a, summary, details[open] pre')]"
    edges = browser.execute_script(f"return {parts}.map(part => part.getBoundingClientRect().right)")
    assert 280 < max(edges) <= browser.execute_script("return document.documentElement.clientWidth")


def test_a_dark_figure_stands_on_its_own_background(built, browser):
    visit(browser, (built / "site/index.html").as_uri())
    for card, color in zip(find(browser, "article"), [(0x15, 0x18, 0x1D), (255, 255, 255)], strict=False):
        load(browser, find(card, "img")[0])
        pixels = np.asarray(Image.open(io.BytesIO(find(card, ".plate")[0].screenshot_as_png)).convert("RGB"))
        # The rows above the drawing take in the edge of the picture.
        top = round(find(card, "img")[0].rect["y"] - find(card, ".plate")[0].rect["y"])
        assert (pixels[3 : top + 1, 3:-3] == color).all()


def test_many_figures_load_only_the_pictures_in_sight(built, site, browser):
    for number in range(120):
        for suffix in ("svg", "png", "tikz", "typ"):
            shutil.copy(site / f"night.{suffix}", site / f"{number}.{suffix}")
    page = write_page([(built / "specs/night.yaml", Path(str(n)), []) for n in range(120)], site)
    visit(browser, page.as_uri())
    images = find(browser, "img")
    load(browser, images[-1])
    assert len(images) == 120
    assert 2 <= sum(url.endswith(".svg") for url in requests(browser)) < 40


def test_copy_says_so_if_a_long_source_is_missing(site, browser):
    shutil.rmtree(site / "index.sources")
    visit(browser, (site / "index.html").as_uri())
    (button,) = find(browser, "button[data-script]")
    button.click()
    wait(browser, lambda: button.text != "Copy")
    assert button.text == "Failed" and "is missing" in button.get_attribute("title")


def test_a_long_source_stays_out_of_the_page_and_goes_with_its_figure(built, site):
    assert (site / "index.html").stat().st_size < (site / "maps/10.typ").stat().st_size
    (site / "index.sources/mine.js").write_text("mine")
    write_page(figures(built, "night"), site)
    assert [path.name for path in (site / "index.sources").iterdir()] == ["mine.js"]


def test_a_heavy_svg_gives_way_to_the_png(built, site):
    with (site / "night.svg").open("a") as svg:
        svg.write(" " * 10**6)
    page = write_page(figures(built, "night", "maps/9"), site).read_text("utf-8")
    assert re.findall('<img [^>]*src="(.*?)"', page) == ["night.png", "maps/9.svg"]


def test_the_page_does_not_tell_where_it_was_built(built):
    assert built.name not in (built / "site/index.html").read_text("utf-8")


@pytest.mark.parametrize("reason", ["was not written by attnfig", "was edited"])
def test_someones_own_page_is_replaced_only_by_force(built, site, reason):
    page = site / "index.html"
    own = page.read_bytes().replace(b"Figures", b"Ours") if "edited" in reason else b"<h1>Home</h1>"
    page.write_bytes(own)
    with pytest.raises(Problem, match=reason):
        write_page(figures(built, "night"), site)
    assert page.read_bytes() == own and any((site / "index.sources").iterdir())
    assert b"1 figure," in write_page(figures(built, "night"), site, force=True).read_bytes()
    assert b"No figures" in write_page([], site).read_bytes()


def test_a_missing_file_is_named(built, site):
    (site / "night.typ").unlink()
    with pytest.raises(Problem, match=r"cannot read .*night\.typ"):
        write_page(figures(built, "night"), site)


def test_play_shows_the_frames_in_turn_and_stop_the_finished_figure(built, browser):
    visit(browser, f"{built.as_uri()}/site/index.html")
    (button,) = find(browser, ".frames button")
    (image,) = find(browser, "article:has(.frames) img")
    button.click()
    for frame in (1, 2, 1):
        wait(browser, lambda: image.get_attribute("src").endswith(f"9.steps/{frame}.svg"))  # noqa: B023
    button.click()
    assert image.get_attribute("src").endswith("maps/9.svg") and not find(browser, "[aria-current]")


def test_the_page_follows_settings_from_the_command_line(built, site):
    write_page(figures(built, "maps/9"), site, overrides=["frame_seconds=2.5", "theme=auto"])
    page = (site / "index.html").read_text("utf-8")
    assert 'data-seconds="2.5"' in page and "background: light-dark(#ffffff, #15181d)" in page
