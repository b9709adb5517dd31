"""The HTTP API and its guard, called in process."""

import asyncio
import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import samples
from fastapi.testclient import TestClient
from starlette.exceptions import HTTPException

from yaosu.errors import UsageError
from yaosu.serve import intake, limits
from yaosu.serve.app import create_app
from yaosu.serve.guard import Access
from yaosu.serve.lanes import Lane, Lanes
from yaosu.threads import usable_cores

NEWS = "😀远山集团于2024年3月5日以2.5亿元收购青禾科技60%股权。"
ROWS = [["股东名称", "质押股数（万股）", "质权人"], ["远山集团", "3,354", "白鹭证券"]]


@pytest.fixture
def connect(extractor, tmp_path):
    def client(access=None, lanes=None):
        app = create_app(extractor, tmp_path / "review.sqlite", access or Access(), lanes)
        return TestClient(app, base_url="http://127.0.0.1:8000")

    return client


@pytest.fixture
def client(connect):
    with connect() as started:
        yield started


def test_texts_and_files_give_the_command_lines_objects(client, run, tmp_path):
    data = samples.pdf(samples.lines(80, "一、本次股份质押的基本情况") + samples.table(100, ROWS))
    (tmp_path / "公告.pdf").write_bytes(data)
    text, file = run("extract", "--text", NEWS, "公告.pdf").lines
    assert text["events"] and file["events"]
    assert client.post("/v1/extract", json={"text": NEWS}).json() == text
    assert client.post("/v1/extract", files={"file": ("公告.pdf", data)}).json() == file
    assert not (tmp_path / "review.sqlite").exists()


def test_types_limit_the_events(client):
    def types(**request):
        return {event["type"] for event in client.post("/v1/extract", **request).json()["events"]}

    assert types(json={"text": NEWS, "types": ["acquisition"]}) == {"收购"}
    assert types(json={"text": NEWS, "types": ["起诉"]}) == set()
    file = {"file": ("a.txt", NEWS.encode("gb18030"))}
    assert types(files=file, data={"types": "起诉，收购", "column": ""}) == {"收购"}


def test_a_batch_keeps_its_order_and_its_failures(client):
    documents = [NEWS, {"id": "x"}, {"id": 7, "正文": "天气晴。", "desk": "甲"}]
    first, second, third = client.post("/v1/batch", json={"documents": documents}).json()["results"]
    assert first["id"] == "1" and first["events"]
    assert second["id"] == "x" and "no column" in second["error"]
    assert (third["id"], third["meta"]["desk"], third["events"]) == ("7", "甲", [])

    files = [("file", ("rows.csv", f"新闻\n{NEWS}\n天气晴。".encode())), ("file", ("b.pdf", b""))]
    results = client.post("/v1/batch", files=files, data={"column": "新闻"}).json()["results"]
    assert [r.get("text") for r in results] == [NEWS, "天气晴。", None]
    assert results[2] == {"id": "b.pdf", "source": "b.pdf", "error": "not a PDF: the file is empty"}


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"json": {}}, "text: Field required"),
        ({"json": {"text": 5}}, "text: Input should be a valid string"),
        ({"json": {"text": "甲", "types": ["收够"]}}, "Did you mean 收购"),
        ({"content": b"{"}, "Invalid JSON"),
        ({"content": b'{"text": "\\ud800"}'}, "Invalid JSON"),
        ({"content": '{"text": "收购"}'.encode("gbk")}, "Invalid JSON"),
        ({"files": {"file": ("a.pdf", b"")}}, "the file is empty"),
        ({"files": {"other": ("a.txt", b"x")}}, "file: Field required"),
        ({"files": {"file": ("a.csv", b"text\nx\ny")}}, "/v1/batch"),
    ],
)
def test_a_wrong_call_is_told_its_cause(client, request_, cause):
    response = client.post("/v1/extract", **request_)
    assert response.status_code == 422
    assert cause in response.json()["error"]


def test_a_path_in_a_request_is_only_text(client, tmp_path):
    path = tmp_path / "private.txt"
    path.write_text(NEWS, "utf-8")
    assert client.post("/v1/extract", json={"text": str(path)}).json()["text"] == str(path)
    assert client.post("/v1/extract", json={"text": "", "path": str(path)}).status_code == 422
    assert client.post("/v1/extract", files={"file": (None, str(path))}).status_code == 422
    named = client.post("/v1/extract", files={"file": (str(path), "天气晴。".encode())})
    assert named.json()["text"] == "天气晴。"


def test_schema_health_and_docs(client, extractor):
    assert client.get("/v1/schema").json() == json.loads(json.dumps(extractor.schema.to_dict()))
    assert client.get("/health").json() == {"status": "ok"}
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/v1/extract", "/v1/batch", "/v1/schema", "/health"}
    assert len(paths["/v1/extract"]["post"]["requestBody"]["content"]) == 2
    for path in ("/", "/docs"):
        page = client.get(path)
        assert "https://" not in page.text
        assert "default-src 'self'" in page.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:9000", "origin": "http://localhost:9000"}, 200),
        ({"host": "[::1]:8000"}, 200),
        ({"host": "other.example"}, 403),
        ({"host": "localhost.other.example:8000"}, 403),
        ({"host": "["}, 403),
        ({"origin": "https://other.example"}, 403),
        ({"origin": "http://127.0.0.1:9000"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    assert client.get("/v1/schema", headers=headers).status_code == status


def test_beyond_loopback_a_token_is_required(connect):
    for wrong in ({"host": "0.0.0.0"}, {"host": ""}, {"names": ("desk.example",)}, {"token": "密"}):
        with pytest.raises(UsageError, match="token"):
            Access(**wrong)
    client = connect(Access("0.0.0.0", "s3cret", ("Desk.example",)))
    for path in ("/v1/schema", "/review/documents"):
        assert client.get(path).status_code == 401
        assert client.get(path, headers={"authorization": "Bearer s3cre"}).status_code == 401
        for host, status in {"desk.example": 200, "192.0.2.1:80": 200, "x.example": 403}.items():
            headers = {"authorization": "Bearer s3cret", "host": host}
            assert client.get(path, headers=headers).status_code == status
    assert [client.get(p).status_code for p in ("/", "/health", "/static/main.js")] == [200] * 3


def test_a_port_in_use_is_a_wrong_call(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run("serve", "--port", port, "--database", tmp_path / "r.sqlite", timeout=120)
    assert done.returncode == 2 and f"port {port}" in done.stderr


@pytest.mark.parametrize(
    ("limit", "request_"),
    [
        ("JSON_BYTES", {"json": {"documents": ["天气晴。"]}}),
        ("JSON_BYTES", {"content": iter([b"{", b'"documents": []}'])}),
        ("UPLOAD_BYTES", {"files": {"file": ("a.txt", b"x")}}),
        ("DOCUMENTS", {"json": {"documents": ["甲"] * 4}}),
        ("CHARACTERS", {"json": {"documents": ["甲乙", "丙丁"]}}),
    ],
)
def test_too_much_is_refused_with_the_limit(client, monkeypatch, limit, request_):
    monkeypatch.setattr(limits, limit, 3)
    response = client.post("/v1/batch", **request_)
    assert response.status_code == 413
    assert "limit of 3 " in response.json()["error"]


def test_slow_files_hold_up_no_text_and_overload_is_refused(connect, monkeypatch):
    started, release, real = threading.Semaphore(0), threading.Event(), intake.Upload.items

    def slowly(upload):
        started.release()
        assert release.wait(120)
        return real(upload)

    monkeypatch.setattr(intake.Upload, "items", slowly)
    cores = usable_cores()
    with connect(lanes=Lanes(long=Lane(cores))) as client, ThreadPoolExecutor(cores) as pool:

        def upload():
            return client.post("/v1/extract", files={"file": ("a.txt", NEWS.encode())})

        slow = [pool.submit(upload) for _ in range(cores)]
        try:
            assert all(started.acquire(timeout=60) for _ in slow)
            refused = upload()
            assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
            assert client.post("/v1/extract", json={"text": NEWS}).json()["events"]
            assert not any(one.done() for one in slow)
        finally:
            release.set()
        assert {one.result().status_code for one in slow} == {upload().status_code} == {200}


def test_a_stalled_body_gives_up_its_place(connect, monkeypatch):
    monkeypatch.setattr(limits, "SILENT_SECONDS", 0.01)
    lanes, sent = Lanes(long=Lane(1)), []
    scope = {"type": "http", "method": "POST", "path": "/v1/extract", "query_string": b""}

    async def send(message):
        sent.append(message)

    async def call():
        app = connect(lanes=lanes).app
        await app(scope | {"headers": [(b"host", b"localhost")]}, asyncio.Event().wait, send)

    asyncio.run(call())
    assert (sent[0]["status"], lanes.long.free) == (408, 1)


def test_a_shutdown_answers_a_running_batch_and_ends_its_thread():
    lane, release = Lane(1), threading.Event()

    async def cancelled():
        task = asyncio.create_task(lane.run(lambda: release.wait(60)))
        await asyncio.sleep(0)
        task.cancel()
        await task

    with pytest.raises(HTTPException, match="503"):
        asyncio.run(cancelled())
    release.set()
    lane.close()
    with pytest.raises(HTTPException, match="503"):
        list(lane.while_open(["a document"]))
