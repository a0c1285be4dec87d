"""One contract for the folder and for S3, and `extract` on objects."""

import json
import os
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import verifield
from benchmarks.rig import fleet as rig
from benchmarks.rig.servers import Relay, aws_client, s3_server
from verifield.intake import as_path, find_files
from verifield.model.errors import Outage, SetupError, UsageError
from verifield.settings import Settings
from verifield.store import open_store
from verifield.store.base import NotStored

SAMPLE = Path(__file__).parents[2] / "samples" / "statement.pdf"


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as found:
        yield found


@pytest.fixture
def prefix(endpoint, monkeypatch, tmp_path):
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return f"s3://verifield/{uuid.uuid4().hex}"


@pytest.fixture(params=["folder", "s3"])
def store(request, prefix, tmp_path):
    return open_store(Settings.load(store=prefix if request.param == "s3" else str(tmp_path / "store")))


def upload(endpoint, prefix, *names):
    for name in names:
        key = f"{prefix.removeprefix('s3://verifield/')}/{name}"
        aws_client("s3", endpoint).put_object(Bucket="verifield", Key=key, Body=SAMPLE.read_bytes())


def test_what_is_put_can_be_read_listed_and_deleted(store):
    assert (store.get("v1/a/b/2"), store.exists("v1/a/b/2"), list(store.keys("v1/a/"))) == (None, False, [])
    store.put("v1/a/b/2", SAMPLE)
    store.put("v1/a/1", b"")
    store.put("v1/ab/1", b"other")
    assert (store.get("v1/a/1"), store.exists("v1/a/1")) == (b"", True)
    assert list(store.keys("v1/a/")) == ["v1/a/1", "v1/a/b/2"]
    assert (copy := store.local_path("v1/a/b/2")).read_bytes() == SAMPLE.read_bytes()
    assert copy.stat().st_mode & 0o077 == 0
    for _ in range(2):
        store.delete("v1/a/b/2")
    assert not copy.exists() and list(store.keys("v1/a/")) == ["v1/a/1"]
    with pytest.raises(NotStored):
        store.local_path("v1/a/b/2")


def test_create_never_overwrites(store):
    assert store.create("v1/a/1", b"first") and not store.create("v1/a/1", b"second")
    assert store.get("v1/a/1") == b"first"


def test_a_folder_can_be_emptied_while_others_write_to_it(settings):
    store = open_store(settings)

    def churn(name):
        for _ in range(200):
            store.put(key := f"v1/a/b/c/{name}", b"")
            store.delete(key)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(churn, range(4)))
    assert list(store.keys("v1/")) == []


def test_local_copies_go_once_they_are_unused(prefix):
    store = open_store(Settings.load(store=prefix))
    for key in ("old", "new"):
        store.put(key, b"text")
    old, new = store.local_path("old"), store.local_path("new")
    os.utime(old, (0, 0))
    store.drop_stale_copies()
    assert (old.exists(), new.exists(), store.local_path("old").read_bytes()) == (False, True, b"text")


def test_a_missing_bucket_needs_mending_and_a_dead_server_is_an_outage(prefix, endpoint, monkeypatch):
    with pytest.raises(SetupError, match="NoSuchBucket"):
        open_store(Settings.load(store="s3://no-such-bucket")).get("a")
    with Relay(endpoint) as relay, pytest.raises(Outage, match="can't be reached"):
        relay.is_cut = True
        monkeypatch.setenv("AWS_ENDPOINT_URL", relay.endpoint)
        open_store(Settings.load(store=prefix)).get("a")


@pytest.mark.parametrize("place", ["s3://", "s3://key:secret@bucket/a", "gs://bucket"])
def test_a_store_that_is_neither_a_folder_nor_a_bucket_is_refused(place):
    with pytest.raises(UsageError):
        open_store(Settings.load(store=place))


def test_objects_are_found_like_files(prefix, endpoint):
    upload(endpoint, prefix, "a.pdf", "a.pdf.bak", "b/c.PDF", "b//c.PDF", "b/notes.txt", "b/._c.pdf", "out/v1/x.png")
    found = find_files([prefix, f"{prefix}/a.pdf"], ignore=[f"{prefix}/out"])
    assert list(map(str, found)) == [f"{prefix}/{name}" for name in ("a.pdf", "b//c.PDF", "b/c.PDF")]
    assert len(set(map(as_path, found))) == 3 and str(as_path(found[0])) == f"{prefix}/a.pdf"
    with pytest.raises(UsageError, match="holds no"):
        find_files([f"{prefix}/a"])
    with pytest.raises(UsageError, match="extract_many"):
        verifield.extract(f"{prefix}/b")


def test_extract_reads_objects_and_keeps_its_store_in_s3(prefix, endpoint, tmp_path):
    upload(endpoint, prefix, "in/march.pdf")
    done = rig.verifield("extract", f"{prefix}/in/", "--store", f"{prefix}/store", "--out", tmp_path)
    assert done.returncode == 0 and f"{prefix}/in/march.pdf:" in done.stdout, done.stderr
    result = verifield.Result.model_validate(json.loads((tmp_path / "march.json").read_text()))
    assert rig.essence(result) == rig.essence(verifield.extract(SAMPLE))
    assert open_store(Settings.load(store=f"{prefix}/store")).exists(result.pages[0].image_key)


def test_a_file_is_created_once_and_read_as_a_stream(store):
    assert store.create("v1/a/1", SAMPLE) and not store.create("v1/a/1", b"other")
    with store.open("v1/a/1") as file:
        assert b"".join(file) == SAMPLE.read_bytes()
    with pytest.raises(NotStored):
        store.open("v1/a/2")
