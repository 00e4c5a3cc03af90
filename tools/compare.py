"""Builds every example from a commit and from the working tree, and shows the pictures that differ.

    python tools/compare.py REV [FOLDER ...]

Each side builds its own specs/. Further folders of specs are built by both.
"""

from __future__ import annotations

import html
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageChops

ROOT = Path(__file__).resolve().parents[1]
WIDTHS = {"own": [], "narrow": ["--set", "width=7cm"]}
_DPI, _GAP = 144, 24
_ROUNDING = 8
"""Of 255. Coordinates that differ in their last printed digit change a pixel by less."""


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def check_out(revision: str, folder: Path) -> Path:
    """The tree is kept, with its pictures, for the next comparison with the same commit."""
    commit = git("rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()
    tree = folder / commit
    if not tree.is_dir():
        tree.mkdir(parents=True)
        subprocess.run(["tar", "-x", "-C", tree], input=git("archive", commit, "src", "specs"), check=True)
    return tree


def build(tree: Path, specs: Sequence[Path], output: Path) -> None:
    """A spec that fails has no picture, which then shows as a difference. The messages go into a log."""
    output.mkdir(parents=True, exist_ok=True)
    for name, options in WIDTHS.items():
        command = [sys.executable, "-m", "attnfig", "build", "-f", "png", "--dpi", str(_DPI), *options]
        with (output / f"{name}.log").open("w") as log:
            for folder in specs:
                subprocess.run(
                    [*command, folder, "-o", output / name / folder.name],
                    env=os.environ | {"PYTHONPATH": str(tree / "src")},
                    stdout=log,
                    stderr=log,
                )


def changed_pixels(before: Image.Image, after: Image.Image) -> Image.Image:
    """White where the two differ, also where only one of them reaches."""
    size = max(before.width, after.width), max(before.height, after.height)
    padded = [Image.new("RGB", size, "magenta") for _ in range(2)]
    padded[0].paste(before)
    padded[1].paste(after)
    return ImageChops.difference(*padded).point(lambda level: 255 * (level > _ROUNDING))


def side_by_side(pictures: Sequence[Image.Image]) -> Image.Image:
    size = sum(picture.width + _GAP for picture in pictures) - _GAP, max(p.height for p in pictures)
    row, left = Image.new("RGB", size, "lightgray"), 0
    for picture in pictures:
        row.paste(picture, (left, 0))
        left += picture.width + _GAP
    return row


def write_sheet(before: Path, after: Path, sheet: Path) -> tuple[list[str], int]:
    """The names of the pictures that differ, and how many were compared."""
    shutil.rmtree(sheet, ignore_errors=True)
    sheet.mkdir(parents=True)
    names = sorted(
        {png.relative_to(side).as_posix() for side in (before, after) for png in side.rglob("*.png")}
    )
    missing = Image.new("RGB", (100, 100), "red")
    differing, page = (
        [],
        ["<!doctype html><meta charset=utf-8><p>Before, after, and the pixels that differ.</p>"],
    )
    for name in names:
        pair = [
            Image.open(p).convert("RGB") if p.exists() else missing for p in (before / name, after / name)
        ]
        if (changes := changed_pixels(*pair)).getbbox():
            differing.append(name)
            side_by_side([*pair, changes]).save(sheet / f"{len(differing)}.png")
            page.append(
                f'<h2>{html.escape(name)}</h2><img src="{len(differing)}.png" style="max-width: 100%">'
            )
    (sheet / "index.html").write_text("\n".join(page), encoding="utf-8")
    return differing, len(names)


def main(revision: str, *folders: str) -> int:
    work, further = ROOT / "build/compare", [Path(folder).resolve() for folder in folders]
    old = check_out(revision, work)
    shutil.rmtree(work / "now", ignore_errors=True)
    # The commit's pictures of other folders, from an earlier comparison, would count as lost.
    for stale in (old / "pictures").glob("*/*"):
        if stale.name not in ("specs", *(folder.name for folder in further)):
            shutil.rmtree(stale)
    build(old, [old / "specs", *further], old / "pictures")
    build(ROOT, [ROOT / "specs", *further], work / "now")
    differing, count = write_sheet(old / "pictures", work / "now", work / "sheet")
    for number, name in enumerate(differing, 1):
        print(number, name)
    print(f"{len(differing)} of {count} pictures differ: {work / 'sheet/index.html'}")
    return 1 if differing or not count else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
