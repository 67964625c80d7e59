"""Fetching the model, and what a damaged one does."""

import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dshmem.errors import DshmemError
from dshmem.search.meaning.encoder import Encoder
from dshmem.search.meaning.model import REVISION, TOKENIZER, Model, ModelState
from tests.support.helpers import until


@pytest.fixture
def hub(monkeypatch):
    """A mirror that serves `hub.files` and keeps the requests."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append((self.path, self.headers))
            data = server.files.get(self.path.rpartition("/")[2])
            self.send_response(404 if data is None else 200)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", '"any"')
            self.send_header("Content-Length", str(len(data or b"")))
            self.end_headers()
            return data or b""

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests = {}, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture
def copy(model, tmp_path):
    copied = Model(tmp_path / "copy")
    shutil.copytree(model.converted, copied.converted)
    return copied


def test_the_setting_names_a_folder_or_none(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert Model.from_setting().folder == tmp_path / "cache/dshmem"
    assert Model.from_setting().state is ModelState.ABSENT
    assert Model.from_setting("~/models").folder == tmp_path / "user/models"
    assert Model.from_setting("none").state is ModelState.OFF
    with pytest.raises(DshmemError, match="turned off"):
        Model.from_setting("none").fetch()
    assert not (tmp_path / "cache").exists()


def test_a_whole_model_is_not_fetched_again(model, hub):
    model.fetch()
    assert (model.state, hub.requests) == (ModelState.READY, [])


def test_a_wrong_file_is_thrown_away(hub, tmp_path):
    hub.files[TOKENIZER.name] = b"<html>Sign in to this network</html>"
    fetched = Model(tmp_path / "models")
    with pytest.raises(DshmemError, match="not the published file"):
        fetched.fetch()
    assert fetched.state is ModelState.ABSENT
    assert not list(fetched.folder.rglob(TOKENIZER.name))


def test_a_hub_that_hangs_up_is_not_tried_again_and_again(hub, tmp_path):
    hub.RequestHandlerClass.do_HEAD = lambda handler: hub.requests.append(handler.path)
    with pytest.raises(DshmemError, match="HF_ENDPOINT can name a mirror"):
        Model(tmp_path / "models").fetch()
    assert len(hub.requests) == 1


def test_a_download_that_stops_asked_for_the_pinned_files_alone(model, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    hub.files[TOKENIZER.name] = (model.converted / TOKENIZER.name).read_bytes()
    fetched, progress = Model(tmp_path / "models"), []
    with pytest.raises(DshmemError, match=r"could not be fetched: .*404"):
        fetched.fetch(lambda done, total: progress.append(done))
    assert (fetched.state, progress[-1]) == (ModelState.ABSENT, TOKENIZER.size)
    for path, headers in hub.requests:
        assert f"/resolve/{REVISION}/" in path
        assert "Authorization" not in headers


def test_a_file_cut_short_is_seen_at_once(copy):
    os.truncate(copy.converted / "model.bin", 1000)
    assert copy.state is ModelState.BROKEN
    assert Encoder(copy).queries(["hello"], None) is None


@pytest.mark.parametrize("offset", [0, 50_000_000], ids=["will not load", "would load"])
def test_damage_inside_a_file_is_found_before_any_passage(copy, offset):
    with (copy.converted / "model.bin").open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 4)
    with pytest.raises(DshmemError, match="could not be loaded"):
        Encoder(copy).passages(["hello"])
    until(lambda: copy.state is ModelState.BROKEN)
