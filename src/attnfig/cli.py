"""The command line: arguments, messages and exit codes. Each command imports what it needs."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from attnfig.backends.formats import BINARY, PREAMBLES, SUFFIXES
from attnfig.diagrams import KINDS
from attnfig.engines import ENGINES
from attnfig.errors import Problem, Report, choices_hint, reporting
from attnfig.streams import say
from attnfig.version import __version__

if TYPE_CHECKING:
    from attnfig.spec.nodes import Mapping


def _formats(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> list[str]:
    names = [name.strip().lower() for value in values for name in value.split(",")]
    for name in names:
        if name not in SUFFIXES:
            raise click.BadParameter(f'unknown format "{name}"; {choices_hint(name, SUFFIXES, "formats")}')
    return list(dict.fromkeys(names))


def _assignments(
    context: click.Context, parameter: click.Parameter, values: tuple[str, ...]
) -> tuple[str, ...]:
    for value in values:
        if "=" not in value or not all(value.partition("=")[0].split(".")):
            raise click.BadParameter(f'"{value}" is not KEY=VALUE, as in font_size=9 or labels.score=f')
    return values


def _place(context: click.Context, parameter: click.Parameter, value: str | None) -> tuple[Path, int] | None:
    if value is None:
        return None
    if not (found := re.fullmatch("(.+):([1-9][0-9]{0,8})", value)):
        raise click.BadParameter(f'"{value}" is not FILE:LINE, as in notes.md:12')
    return Path(found[1]), int(found[2])


def _not_a_file(context: click.Context, parameter: click.Parameter, folder: Path) -> Path:
    if folder.suffix in SUFFIXES.values() and not folder.is_dir():
        raise click.BadParameter("this is a folder; a file takes its spec's name, and -f its format")
    return folder


def _folder(default: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "-o", "--output", "folder", default=default, show_default=True, metavar="DIR", callback=_not_a_file,
        type=click.Path(file_okay=False, path_type=Path), help="Where the files go.",
    )  # fmt: skip


_FILE = click.Path(dir_okay=False, path_type=Path)
_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_paths = click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
_spec = click.argument("spec", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
_set = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_assignments,
    help="Override a key of the spec.",
)
_engine = click.option(
    "--engine", default="embedded", show_default=True, type=click.Choice(ENGINES, case_sensitive=False),
    help="latex picks a TeX engine.",
)  # fmt: skip
_dpi = click.option(
    "--dpi", default=300, show_default=True, type=click.IntRange(1, 100_000), help="Of a PNG, GIF or APNG."
)
_jobs = click.option(
    "-j", "--jobs", "n_jobs", metavar="N", type=click.IntRange(1),
    help="Figures to work on at once.  [default: one for each core]",
)  # fmt: skip
_force = click.option("--force", is_flag=True, help="Build everything, and overwrite files edited by hand.")
_strict = click.option("--strict", is_flag=True, help="Treat warnings as errors.")
_allow_raw = click.option("--allow-raw", is_flag=True, help="Let a spec's raw TikZ or Typst through.")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="attnfig")
def attnfig() -> None:
    """Attention figures from short YAML specs, as TikZ, Typst, PDF, SVG and PNG."""


@attnfig.command()
@_paths
@_folder("build")
@click.option("-f", "--format", "formats", multiple=True, default=["pdf"], show_default=True, metavar="LIST",
              callback=_formats, help=f"Comma-separated: {', '.join(SUFFIXES)}.")  # fmt: skip
@_engine
@_set
@_dpi
@_jobs
@click.option("--watch", is_flag=True, help="Keep running, and rebuild what changes.")
@click.option("--depfile", metavar="FILE", type=_FILE, help="Write what each output depends on, for make.")
@click.option("--shared-preamble", is_flag=True,
              help="Write what TikZ and Typst sources share once, in a file beside them.")  # fmt: skip
@_strict
@_force
@_allow_raw
def build(watch: bool, depfile: Path | None, **options: Any) -> None:
    """Build specs, or folders of specs. Only what has changed is built again."""
    from attnfig import console

    if options["shared_preamble"] and not PREAMBLES.keys() & options["formats"]:
        raise click.UsageError(f"--shared-preamble needs one of the formats {', '.join(PREAMBLES)}")
    batch = console.batch_of(**options)
    if watch:
        console.keep_building(batch, depfile)
    else:
        sys.exit(0 if console.build(batch, depfile) else 1)


@attnfig.command()
@_paths
@_set
@_jobs
@_strict
@_allow_raw
def check(**options: Any) -> None:
    """Validate and lay out specs, and write nothing."""
    from attnfig import console

    sys.exit(0 if console.build(console.batch_of(**options)) else 1)


@attnfig.command()
@_paths
@_folder("gallery")
@_engine
@_set
@_dpi
@_jobs
@_strict
@_force
@_allow_raw
def gallery(**options: Any) -> None:
    """Write a web page that shows each figure with its spec, its sources and its files."""
    from attnfig import console

    batch = console.batch_of(formats=("pdf", "svg", "png", "tikz", "typ"), **options)
    sys.exit(0 if console.build_gallery(batch) else 1)


@attnfig.command()
def schema() -> None:
    """Print a JSON Schema of specs, for completion in editors."""
    import json

    from attnfig.diagrams.schema import spec_schema

    click.echo(json.dumps(spec_schema(), indent=2, ensure_ascii=False).encode())


@attnfig.command()
@_spec
@click.option("-f", "--format", required=True, type=click.Choice(list(SUFFIXES), case_sensitive=False))
@_engine
@_set
@_dpi
@click.option("--origin", metavar="FILE:LINE", callback=_place,
              help="The document that the spec is cut from, for its paths and messages.")  # fmt: skip
@_strict
@_allow_raw
def emit(
    spec: str,
    format: str,
    overrides: tuple[str, ...],
    strict: bool,
    origin: tuple[Path, int] | None,
    **options: Any,
) -> None:
    """Write one format of a spec to standard output. SPEC may be - for standard input."""
    from attnfig import pipeline

    if format in BINARY and sys.stdout and sys.stdout.isatty():
        raise click.UsageError(
            f"a {format.upper()} cannot be shown in a terminal; add > NAME{SUFFIXES[format]}"
        )
    _pipe(
        spec, overrides, lambda data, report: pipeline.emit(data, format, report, **options), strict, origin
    )


@attnfig.command("filter")
def filter_path() -> None:
    """Print the path of the Lua filter for pandoc and Quarto."""
    click.echo(os.fsencode(Path(__file__).parent / "embed" / "attnfig.lua"))


@attnfig.command()
@_spec
@_set
def expand(spec: str, overrides: tuple[str, ...]) -> None:
    """Print a preset as a flow spec that gives the same picture. SPEC may be - for standard input."""
    from attnfig.pipeline import expand

    _pipe(spec, overrides, lambda data, report: expand(data, report).encode())


def _list_starters(context: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted:
        from attnfig.build.starters import recipes

        click.echo(f"Kinds:\n{_columns(KINDS, '  ')}\n\nRecipes:\n{_columns(recipes(), '  ')}".encode())
        context.exit()


@attnfig.command()
@click.argument("kind", metavar="NAME")
@click.argument("path", required=False, type=click.Path(allow_dash=True, path_type=Path))
@click.option("--force", is_flag=True, help="Overwrite files that exist.")
@click.option("--list", is_flag=True, is_eager=True, expose_value=False, callback=_list_starters,
              help="List the kinds and the recipes.")  # fmt: skip
def new(kind: str, path: Path | None, force: bool) -> None:
    """Write the commented spec of a kind or a recipe to PATH, by default NAME.yaml.

    PATH may be - for standard output.
    """
    from attnfig.build.starters import find_starter

    try:
        starter = find_starter(kind)
    except Problem as problem:
        raise click.BadParameter(f"{problem}; {problem.diagnostic.hint}", param_hint="NAME") from None
    if path == Path("-"):
        click.echo(starter.spec.encode(), nl=False)
        for file in starter.files:
            click.echo(f"note: it needs {file.name}, which attnfig new {starter.name} writes too", err=True)
        return
    path = (path or Path()) / f"{starter.name}.yaml" if path is None or path.is_dir() else path
    with _reported(str(path)):
        written = starter.write(path, force)
        say(f"wrote {' and '.join(map(str, written))}; build it with: attnfig build {path}")


@attnfig.command()
@click.argument("data", type=_EXISTING_FILE)
def inspect(data: Path) -> None:
    """Show a data file's arrays and tokens, and the axes that are assumed."""
    from attnfig.data.inspection import describe

    with _reported(str(data)) as report:
        click.echo(describe(data, report))


@attnfig.command()
@click.argument("model")
@click.argument("text", required=False)
@click.option("-o", "--output", "path", required=True, metavar="FILE.npz", type=_FILE)
@click.option("--target", help="The output text of an encoder-decoder. By default it is generated.")
@click.option("--generate", "n_generated", metavar="N", type=int, help="Let the model write up to N tokens.")
@click.option("--chat", is_flag=True, help="Put TEXT in the model's chat template, as a user's message.")
@click.option("--image", metavar="FILE", type=_EXISTING_FILE,
              help="A picture for a vision transformer, in place of TEXT.")  # fmt: skip
@click.option("--force", is_flag=True, help="Overwrite a file that capture did not write.")
def capture(model: str, path: Path, image: Path | None, force: bool, **of_text: Any) -> None:
    """Run a Hugging Face model on TEXT or an image, and save its attention. Needs the extra hf."""
    from attnfig.build.writing import write_all
    from attnfig.data.capture import capture
    from attnfig.data.capture_image import capture_image, guard_picture
    from attnfig.data.checkpoint import Progress, guard_capture

    if path.suffix.lower() != ".npz":
        raise click.BadParameter("the name must end in .npz", param_hint="-o")
    if image is None and of_text["text"] is None:
        raise click.UsageError("give a TEXT, or --image")
    if image and any(value is not None and value is not False for value in of_text.values()):
        raise click.UsageError("--image goes with no TEXT, --target, --generate or --chat")
    progress = Progress(lambda stage: click.echo(stage, err=True), sys.stderr.isatty())
    with _reported(str(path)):
        if not force:
            guard_capture(path)
        if image is None:
            content, summary = capture(model, **of_text, progress=progress)
            files = {path: content}
        else:
            seen = path.with_suffix(".input.png")
            if seen.exists() and seen.samefile(image):
                raise Problem(f"{seen} is the image itself, and would be overwritten", hint="give another -o")
            if not force:
                guard_picture(seen)
            content, picture, summary = capture_image(model, image, progress)
            files = {path: content, seen: picture}
        write_all(files)
        say(f"wrote {' and '.join(map(str, files))}: {summary}")


@attnfig.command()
def kinds() -> None:
    """List the kinds of figure."""
    click.echo(_columns(KINDS))


@attnfig.command()
def doctor() -> None:
    """Show which engines and fonts this machine has."""
    from attnfig.engines.doctor import examine
    from attnfig.spec.common import CETZ_VERSION

    click.echo(
        f"attnfig {__version__} on Python {sys.version.split()[0]}. Only the embedded engine is required."
    )
    findings = list(examine(CETZ_VERSION))
    for name, found, detail in findings:
        click.echo(f"{name:<12} {'ok' if found else 'missing':<8} {detail}")
    sys.exit(0 if findings[0].found else 1)


def _columns(summaries: dict[str, str], indent: str = "") -> str:
    width = max(map(len, summaries))
    return "\n".join(f"{indent}{name:<{width}}  {summary}" for name, summary in summaries.items())


@contextmanager
def _reported(name: str, strict: bool = False) -> Iterator[Report]:
    """Ends the command: prints the messages about the file, and exits with 1 if any is an error."""
    report = Report(strict)
    with reporting(report):
        yield report
    for diagnostic in report.diagnostics:
        click.echo(diagnostic.render(name), err=True)
    sys.exit(1 if report.n_errors else 0)


def _pipe(
    spec: str,
    overrides: tuple[str, ...],
    make: Callable[[Mapping, Report], bytes],
    strict: bool = False,
    origin: tuple[Path, int] | None = None,
) -> None:
    """Prints what is made from one spec."""
    from attnfig.pipeline import read_spec
    from attnfig.progress import at_work
    from attnfig.spec.files import read_source, read_stream

    name = "<stdin>" if spec == "-" else spec
    with _reported(name, strict) as report:
        if spec == "-" and sys.stdin is None:
            raise Problem("standard input is closed")
        try:
            source = read_stream(name, sys.stdin.buffer) if spec == "-" else read_source(Path(spec))
        except OSError as error:
            raise Problem(f"cannot read standard input: {error.strerror}") from None
        if origin:
            from attnfig.embed.block import locate

            source = report.block = locate("\n".join(source.lines), *origin)
        with at_work():
            made = make(read_spec(source, overrides, report), report)
        click.echo(made, nl=False)
