"""Loads a Hugging Face model for `capture`, and explains why one cannot be loaded or run."""

from __future__ import annotations

import io
import logging
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from attnfig.errors import Problem, counted

RUN_IT_YOURSELF = "run it yourself with output_attentions=True, and save the attentions with torch.save"

_AXES = ("layer", "head", "query", "key")
_OLDEST_TRANSFORMERS = 5

Arrays = dict[str, NDArray[Any]]


class Progress(NamedTuple):
    tell: Callable[[str], None]
    """Takes a line for each stage."""
    has_bars: bool
    """Whether downloading, loading and generating draw bars on standard error."""


QUIET = Progress(lambda stage: None, has_bars=False)


class Checkpoint:
    """A name on the hub, or a folder. Only its config is fetched at first."""

    def __init__(self, name: str, progress: Progress) -> None:
        import transformers

        self.name, self.progress = name, progress
        self._source = _source(name)
        self.config = self.load(transformers.AutoConfig)

    def load(self, loader: Any, **options: Any) -> Any:
        try:
            return loader.from_pretrained(self._source, trust_remote_code=False, **options)
        except Exception as error:  # the hub, its HTTP client and each file format have their own
            raise _not_loaded(self.name, error) from error

    def network(self, loader: Any) -> Any:
        import torch

        is_local = Path(self._source).is_dir()
        self.progress.tell(
            f"loading the weights of {self.name}{'' if is_local else ', which are downloaded once'}"
        )
        network, found = self.load(
            loader, attn_implementation="eager", dtype=torch.float32, output_loading_info=True
        )
        # Missing weights are filled in at random. Only the pooler's have no bearing on attention.
        missing = sorted(key for key in found["missing_keys"] if "pooler" not in key)
        if missing:
            lacking = f"{counted(len(missing), 'weight')}, such as {missing[0]}"
            raise Problem(f'"{self.name}" lacks {lacking}, so its attention would be random')
        return network.eval()

    def saved(self, arrays: Arrays) -> bytes:
        """As an .npz that needs no further keys."""
        arrays = arrays | {"axes": np.array(_AXES), "model": np.array(self.name)}
        file = io.BytesIO()
        np.savez(file, **arrays)  # type: ignore[arg-type, unused-ignore]
        return file.getvalue()


def guard_capture(path: Path) -> None:
    """Refuses to replace an .npz that is someone's own data. `Checkpoint.saved` writes these two entries."""
    try:
        with zipfile.ZipFile(path) as archive:
            ours = {"axes.npy", "model.npy"} <= set(archive.namelist())
    except FileNotFoundError:
        return
    except (OSError, zipfile.BadZipFile):
        ours = False
    if not ours:
        raise Problem("the file exists, and capture did not write it", hint="use --force to overwrite it")


@contextmanager
def running(name: str, on: str, progress: Progress) -> Iterator[Checkpoint]:
    """`on` is what a message calls the input."""
    progress.tell("loading torch and transformers")
    _check_libraries()
    import torch

    with _quiet(progress.has_bars), torch.no_grad():
        checkpoint = Checkpoint(name, progress)
        try:
            yield checkpoint
        except Problem:
            raise
        except Exception as error:  # each architecture fails in its own way
            raise Problem(f'"{name}" could not be run on this {on}: {_first_line(error)}') from error


def _check_libraries() -> None:
    try:
        import torch
        import transformers
    except ModuleNotFoundError as error:
        message = f"running a model needs torch and transformers: {_first_line(error)}"
        raise Problem(message, hint="install the extra from attnfig's folder: pip install '.[hf]'") from error
    except Exception as error:  # versions that do not go together fail in many ways
        hint = "upgrade both: pip install --upgrade torch transformers"
        raise Problem(f"torch and transformers cannot be loaded: {_first_line(error)}", hint=hint) from error
    version = transformers.__version__
    if int(version.partition(".")[0]) < _OLDEST_TRANSFORMERS:
        message = f"transformers {version} is too old: capture needs {_OLDEST_TRANSFORMERS}.0"
        raise Problem(message, hint="upgrade it: pip install --upgrade transformers")
    # transformers switches off a torch that is too old for it, and then says that none is installed.
    if not transformers.is_torch_available():
        message = f"torch {torch.__version__} is too old for transformers {version}"
        raise Problem(message, hint="upgrade it: pip install --upgrade torch")


def _source(name: str) -> str:
    """The name as transformers takes it. What can only be a path is never asked of the hub."""
    path = Path(name).expanduser() if name.startswith("~/") else Path(name)
    try:
        is_folder, exists = path.is_dir(), path.exists()
        has_config = (path / "config.json").is_file()
    except OSError as error:
        raise Problem(f'"{name}" cannot be read: {error.strerror}') from error
    if has_config:
        return str(path)
    if is_folder:
        raise Problem(f'the folder "{name}" has no config.json', hint="save a model with save_pretrained")
    if exists:
        raise Problem(f'"{name}" is a file', hint="give the folder that holds the model and its config.json")
    if path.is_absolute() or name.startswith(".") or name.count("/") > 1:
        raise Problem(f'there is no folder "{name}"')
    return name


def _not_loaded(name: str, error: BaseException) -> Problem:
    """Finds the reason among the causes of an error, which transformers wraps in a page of advice."""
    causes: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in causes:
        causes.append(cause)
        cause = cause.__cause__ or cause.__context__
    kinds = {kind.__name__ for cause in causes for kind in type(cause).__mro__}
    statuses = {getattr(getattr(cause, "response", None), "status_code", None) for cause in causes}

    if "GatedRepoError" in kinds:
        hint = "ask for access on its page of the Hugging Face hub, then run: hf auth login"
        return Problem(f'"{name}" is open only to those who have accepted its terms', hint=hint)
    if kinds & {"RepositoryNotFoundError", "HFValidationError"} or statuses & {401, 403}:
        message = f'there is no model "{name}", as a folder or open to you on the Hugging Face hub'
        hint = "a name looks like google-bert/bert-base-uncased; for a private model, run: hf auth login"
        return Problem(message, hint=hint)
    if kinds & {"LocalEntryNotFoundError", "OfflineModeIsEnabled", "TransportError", "ConnectionError"}:
        message = f'"{name}" has not been downloaded, and the Hugging Face hub cannot be reached'
        hint = "check the network and that HF_HUB_OFFLINE is not set, or give a folder with the model"
        return Problem(message, hint=hint)
    if "trust_remote_code" in str(error):
        return Problem(f'"{name}" comes with its own code, which attnfig never runs', hint=RUN_IT_YOURSELF)
    return Problem(f'"{name}" could not be loaded: {_first_line(error)}')


@contextmanager
def _quiet(has_bars: bool) -> Iterator[None]:
    """Silences the libraries, and leaves them as they were for a caller who uses them too."""
    from transformers.utils import logging as chatter

    loggers = [logging.getLogger(name) for name in ("transformers", "huggingface_hub")]
    levels = [logger.level for logger in loggers]
    had_bars = chatter.is_progress_bar_enabled()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for logger in loggers:
            logger.setLevel(logging.CRITICAL)
        if not has_bars:
            chatter.disable_progress_bar()
        try:
            yield
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)
            if had_bars:
                chatter.enable_progress_bar()


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
