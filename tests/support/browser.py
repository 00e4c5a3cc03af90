"""Headless Chromium from the PATH. Both paths are given, so Selenium downloads nothing."""

import io
import os
import shutil
from contextlib import contextmanager
from functools import reduce

import numpy as np
from PIL import Image, ImageFilter

from tests.support.tools import need

_FLAGS = (
    "headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
    "disable-component-update", "disable-sync", "disable-dev-shm-usage", "force-color-profile=srgb",
)  # fmt: skip


@contextmanager
def chromium(profile, *flags):
    need("chromium", "chromedriver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (*_FLAGS, *flags, f"user-data-dir={profile}", *["no-sandbox"] * is_root):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        yield browser


def set_screen(browser, width, height, scale=1):
    metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def set_scheme(browser, scheme):
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


def screenshot(browser):
    return Image.open(io.BytesIO(browser.get_screenshot_as_png())).convert("RGB")


def show_svg(browser, folder, svg, scene, dpi, inline=False, page="background: white"):
    """Opens a page with just this SVG, as large as the scene's PNG at that dpi, and gives its picture."""
    width, height = (round(side * scene.unit * dpi / 72) for side in (scene.width, scene.height))
    # A new name, since the browser would show a file that it has seen from its cache.
    file = folder / f"{len([*folder.iterdir()])}.svg"
    file.write_bytes(svg)
    size = f"display: block; width: {scene.width * scene.unit * dpi / 72}px; height: auto"
    file.with_suffix(".html").write_text(
        f'<!doctype html><meta charset="utf-8"><style>body > * {{{size}}}</style>'
        f'<body style="margin: 0; overflow: hidden; {page}">'
        + (svg.decode() if inline else f'<img src="{file.name}">'),
        "utf-8",
    )
    set_screen(browser, width, height)
    browser.get(file.with_suffix(".html").as_uri())
    browser.execute_async_script("document.fonts.ready.then(() => requestAnimationFrame(arguments[0]))")
    return screenshot(browser)


def difference(one, other):
    """Of two pictures, where it is greatest, from 0 to 255.

    Viewers smooth edges differently, so a pixel may take any value that the other picture has next to it.
    """
    assert abs(one.width - other.width) <= 1 and abs(one.height - other.height) <= 1
    box = (0, 0, min(one.width, other.width) - 1, min(one.height, other.height) - 1)
    soft = ImageFilter.GaussianBlur(0.7)
    a, b = (np.asarray(picture.convert("RGB").crop(box).filter(soft), np.int16) for picture in (one, other))
    return max(_excess(a, b), _excess(b, a))


def _excess(pixels, other):
    height, width = other.shape[:2]
    near = [other[y : height - 2 + y, x : width - 2 + x] for y in range(3) for x in range(3)]
    inner = pixels[1:-1, 1:-1]
    return max((inner - reduce(np.maximum, near)).max(), (reduce(np.minimum, near) - inner).max())
