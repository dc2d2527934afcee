"""Downloads, against a server on loopback."""

import hashlib
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bench.data import download
from bench.data.download import PublicFile, fetch
from bench.errors import DataUnavailable

CONTENT = b"smiles,value\n" + b"CCO,1.1\n" * 5000
FILE = PublicFile(
    "the toy table", "owner/repo", "c0ffee", "data/toy.csv", hashlib.sha256(CONTENT).hexdigest()
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.answer(self)

    def send(self, body, status=200, length=None, retry_after=None):
        self.send_response(status)
        self.send_header("Content-Length", str(length or len(body)))
        if retry_after:
            self.send_header("Retry-After", retry_after)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "PAUSE_SECONDS", (0.0, 0.0))
    return tmp_path / "cache"


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.closing = [], threading.Event()
        server.answer = lambda request: request.send(CONTENT)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("BENCH_MIRROR", f"http://127.0.0.1:{server.server_port}/base/")
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", (1.0, 1.0))


def test_a_file_is_downloaded_once(server):
    assert fetch(FILE).read_bytes() == fetch(FILE).read_bytes() == CONTENT
    assert server.requests == ["/base/owner/repo/data/toy.csv"]


def test_a_damaged_copy_is_fetched_again(server):
    fetch(FILE).write_bytes(CONTENT[:-1])
    assert fetch(FILE).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"body": CONTENT[:999], "length": len(CONTENT)}, "transfer failed"),
        ({"body": CONTENT[:999]}, "999 bytes do not have the pinned checksum"),
        ({"body": b"<html>Please log in</html>"}, "an error page"),
        ({"body": b"<html>Not found</html>", "status": 404}, "answered 404"),
    ],
    ids=["connection cut", "file cut", "error page", "not found"],
)
def test_a_bad_answer_is_named_and_leaves_nothing(server, cache, answer, cause):
    server.answer = lambda request: request.send(**answer)
    with pytest.raises(DataUnavailable, match=cause):
        fetch(FILE)
    assert [path for path in cache.rglob("*") if path.is_file() and path.suffix != ".lock"] == []
    server.answer = lambda request: request.send(CONTENT)
    assert fetch(FILE).read_bytes() == CONTENT


def test_two_processes_share_one_download(server):
    def slowly(request):
        request.send(CONTENT[:9000], length=len(CONTENT))
        time.sleep(0.5)
        request.wfile.write(CONTENT[9000:])

    server.answer = slowly
    script = (
        "from bench.data.download import *; print(flush=True); input();"
        f"print(fetch({FILE!r}).stat().st_size)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(2)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    assert [int(process.communicate()[0]) for process in processes] == [len(CONTENT)] * 2
    assert len(server.requests) == 1


@pytest.mark.parametrize("sent", [0, 9000], ids=["at once", "midway"])
def test_a_host_that_falls_silent_is_waited_for_once(server, impatient, monkeypatch, sent):
    def hang(request):
        if sent:
            request.send(CONTENT[:sent], length=len(CONTENT))
        server.closing.wait()

    server.answer = hang
    with pytest.raises(DataUnavailable, match="transfer failed"):
        fetch(FILE)
    for number in range(20):
        with pytest.raises(DataUnavailable, match=f"table {number} .* tried again in"):
            fetch(replace(FILE, title=f"table {number}", path=f"{number}.csv"))
    assert len(server.requests) == 1

    server.answer = lambda request: request.send(CONTENT)
    monkeypatch.setattr(download, "REST_SECONDS", 0)
    assert fetch(FILE).read_bytes() == CONTENT


@pytest.mark.parametrize(
    "first",
    [
        {"body": b"", "status": 429},
        {"body": b"", "status": 503},
        {"body": CONTENT[:999], "length": len(CONTENT)},
    ],
    ids=["too many requests", "unavailable", "connection cut"],
)
def test_a_passing_fault_is_tried_again(server, first):
    answers = iter([first, first, {"body": CONTENT}])
    server.answer = lambda request: request.send(**next(answers))
    assert fetch(FILE).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("status", "retry_after", "waits"),
    [(429, "7", [7, 7]), (503, "soon", [0, 0]), (429, "3600", []), (404, "7", [])],
)
def test_the_server_says_how_long_to_wait(server, monkeypatch, status, retry_after, waits):
    slept = []
    monkeypatch.setattr(download.time, "sleep", slept.append)
    server.answer = lambda request: request.send(b"", status, retry_after=retry_after)
    with pytest.raises(DataUnavailable, match=f"answered {status}"):
        fetch(FILE)
    assert (slept, len(server.requests)) == (waits, len(waits) + 1)


def test_a_slow_download_goes_on_while_data_arrives(server, impatient):
    def trickle(request):
        request.send(b"", length=len(CONTENT))
        for start in range(0, len(CONTENT), 5000):
            request.wfile.write(CONTENT[start : start + 5000])
            time.sleep(0.2)

    server.answer = trickle
    assert fetch(FILE).read_bytes() == CONTENT


def test_a_refusal_says_which_data_and_how_to_get_it_but_no_password(monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("BENCH_MIRROR", f"http://me:secret@127.0.0.1:{unheard.getsockname()[1]}")
        with pytest.raises(DataUnavailable) as error:
            fetch(FILE)
    message = str(error.value)
    assert "the toy table" in message
    assert "https://raw.githubusercontent.com/owner/repo/c0ffee/data/toy.csv" in message
    assert "FOLDER/owner/repo/data/toy.csv" in message
    assert "secret" not in message


@pytest.mark.parametrize("form", ["absolute", "relative", "address"])
def test_a_folder_replaces_the_public_address_wholly(tmp_path, monkeypatch, form):
    mirror = tmp_path / "my mirror"
    monkeypatch.chdir(tmp_path)
    forms = {"absolute": str(mirror), "relative": mirror.name, "address": mirror.as_uri()}
    monkeypatch.setenv("BENCH_MIRROR", forms[form])
    with pytest.raises(DataUnavailable, match="no such file"):
        fetch(FILE)
    original = mirror / FILE.repository / FILE.path
    original.parent.mkdir(parents=True)
    original.write_bytes(b"another version")
    with pytest.raises(DataUnavailable, match="pinned checksum"):
        fetch(FILE)
    assert original.read_bytes() == b"another version"
    original.write_bytes(CONTENT)
    assert fetch(FILE).read_bytes() == CONTENT
