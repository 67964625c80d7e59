"""The process behind `Model.fetch`, and the only code of dshmem that uses the network.

It prints a JSON object a line: `bytes` so far, a `damaged` file's name, or a failure's `cause`.
"""

import json
import os
import shutil
import sys
import threading
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
from tqdm import tqdm

from dshmem.search.meaning.conversion import convert
from dshmem.search.meaning.model import (
    EDITION,
    MANIFEST,
    REPOSITORY,
    REVISION,
    TOKENIZER,
    WEIGHTS,
    Model,
    ModelState,
    Source,
    describe,
)

_ANSWER_SECONDS = 10


def _report(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def _obtain(source: Source, folder: Path, downloads: Path, bytes_before: int) -> Path:
    """A published file that someone put in the folder, for want of a network, is used as it is."""
    if (given := folder / source.name).is_file() and describe(given) == source:
        return given

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(initial=options.get("initial", 0), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            _report(bytes=bytes_before + min(int(self.n), source.size))

    # Where the hub is out of reach this fails at once; the download would retry for half a minute.
    url = hf_hub_url(REPOSITORY, source.name, revision=REVISION)
    get_hf_file_metadata(url, token=False, timeout=_ANSWER_SECONDS)
    path = Path(
        hf_hub_download(
            REPOSITORY,
            source.name,
            revision=REVISION,
            local_dir=downloads,
            token=False,
            tqdm_class=Reporter,
        )
    )
    if describe(path) != source:
        shutil.rmtree(downloads)
        _report(damaged=source.name)
        sys.exit(1)
    return path


def install(folder: Path) -> None:
    model = Model(folder)
    downloads, draft = folder / f"{EDITION}.download", folder / f"{EDITION}.draft"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f"{EDITION}.lock"):
        if model.verify() is ModelState.READY:
            return
        tokenizer = _obtain(TOKENIZER, folder, downloads, 0)
        weights = _obtain(WEIGHTS, folder, downloads, TOKENIZER.size)
        _report(bytes=TOKENIZER.size + WEIGHTS.size)
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        convert(weights, draft)
        shutil.copyfile(tokenizer, draft / TOKENIZER.name)
        manifest = [describe(path) for path in sorted(draft.iterdir())]
        (draft / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
        shutil.rmtree(model.converted, ignore_errors=True)
        draft.rename(model.converted)
        shutil.rmtree(downloads, ignore_errors=True)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        install(Path(sys.argv[1]))
    except Exception as error:  # the hub's client raises a dozen unrelated kinds
        reason = error.__cause__ or error
        _report(cause=str(reason).strip().partition("\n")[0] or type(reason).__name__)
        sys.exit(1)
