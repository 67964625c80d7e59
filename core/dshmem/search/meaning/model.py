"""Where the embedding model is kept, whether it can be used, and how it gets there."""

import hashlib
import json
import os
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from dshmem.errors import Code, DshmemError


class Source(NamedTuple):
    name: str
    size: int
    sha256: str


REPOSITORY = "ibm-granite/granite-embedding-107m-multilingual"
REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
TOKENIZER = Source(
    "sentencepiece.bpe.model",
    5_069_051,
    "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
)
WEIGHTS = Source(
    "model.safetensors",
    214_000_232,
    "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
)
DOWNLOAD_BYTES = TOKENIZER.size + WEIGHTS.size
MODEL_MEGABYTES = round(DOWNLOAD_BYTES / 1e6)
DIMENSIONS = 384
EDITION = f"granite-107m-{REVISION[:8]}"
MANIFEST = "manifest.json"
NO_MODEL = "none"

# Like `-m`, but without dshmem/__init__.py, whose imports cost a child 12 MB and 70 ms.
_RUN_MODULE = """
import runpy, sys, types
sys.modules["dshmem"] = types.ModuleType("dshmem")
sys.modules["dshmem"].__path__ = [sys.argv[2]]
runpy.run_module(sys.argv[3], run_name="__main__")
"""


class ModelState(StrEnum):
    READY = "ready"
    ABSENT = "absent"
    BROKEN = "broken"
    OFF = "off"


class Model(NamedTuple):
    """`folder` is None when search by meaning is turned off."""

    folder: Path | None

    @classmethod
    def from_setting(cls, setting: str = "", home: Path = Path()) -> "Model":
        """A folder (from `home`, if relative), `none`, or empty for the user's cache folder."""
        if setting.strip().lower() in (NO_MODEL, "off", "false"):
            return cls(None)
        if setting:
            return cls((home / os.path.expanduser(setting)).absolute())
        if cache := os.environ.get("XDG_CACHE_HOME"):  # platformdirs ignores it on Windows
            return cls(Path(cache, "dshmem").absolute())
        from platformdirs import user_cache_path

        return cls(user_cache_path("dshmem", appauthor=False))

    @property
    def converted(self) -> Path:
        if self.folder is None:
            raise DshmemError(Code.MODEL_UNAVAILABLE, "meaning.off")
        return self.folder / EDITION

    @property
    def state(self) -> ModelState:
        """Looks at sizes only. `verify` reads every byte."""
        if self.folder is None:
            return ModelState.OFF
        if not os.path.exists(self.converted):
            return ModelState.ABSENT
        whole = self._every_file(lambda path, source: path.stat().st_size == source.size)
        return ModelState.READY if whole else ModelState.BROKEN

    def verify(self) -> ModelState:
        state = self.state
        if state is not ModelState.READY:
            return state
        whole = self._every_file(lambda path, source: describe(path) == source)
        return ModelState.READY if whole else ModelState.BROKEN

    def _every_file(self, is_whole: Callable[[Path, Source], bool]) -> bool:
        try:
            sources = [Source(*row) for row in json.loads((self.converted / MANIFEST).read_bytes())]
            return bool(sources) and all(is_whole(self.converted / s.name, s) for s in sources)
        except (OSError, ValueError, TypeError):
            return False

    def fetch(self, progress: Callable[[int, int], None] = lambda done, total: None) -> None:
        """Download and convert the model, unless it is there and whole.

        A child process does it, because converting takes a gigabyte that Python would not hand
        back, and because the hub's client reads its telemetry switch when it is imported.
        """
        import subprocess

        command = module_command("installer", self.converted.parent)
        if self.verify() is ModelState.READY:
            return
        quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_XET": "1"}
        cause = ""
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | quiet,
        ) as child:
            try:
                for line in child.stdout or ():
                    report = json.loads(line)
                    if "bytes" in report:
                        progress(report["bytes"], DOWNLOAD_BYTES)
                    elif "damaged" in report:
                        raise DshmemError(
                            Code.MODEL_UNAVAILABLE, "meaning.damaged", name=report["damaged"]
                        )
                    else:
                        cause = report["cause"]
                child.wait()
            finally:
                child.kill()
        if self.state is not ModelState.READY:
            if cause:
                raise DshmemError(Code.MODEL_UNAVAILABLE, "meaning.not_fetched", cause=cause)
            raise DshmemError(
                Code.MODEL_UNAVAILABLE, "meaning.fetch_ended", status=child.returncode
            )


def describe(path: Path) -> Source:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return Source(path.name, path.stat().st_size, digest)


def module_command(name: str, folder: Path) -> list[str]:
    """`-P` keeps the working directory, which is someone's project, off the import path."""
    package = str(Path(__file__).parents[2])
    return [sys.executable, "-P", "-c", _RUN_MODULE, str(folder), package, f"{__package__}.{name}"]
