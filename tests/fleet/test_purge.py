"""Purging removes a document's text from the store, and nothing that another job needs."""

import hashlib
import time

import pytest

import verifield
from benchmarks.rig.reader import scan
from tests.llm.stand_in import FAILURES
from verifield import stages
from verifield.review import changes
from verifield.settings import Settings
from verifield.store import keys
from workers.fleet import Fleet
from workers.pools import Pool
from workers.sweeper import Sweeper


def test_nothing_is_left_of_a_job_that_ended_was_retried_or_failed(fleet, model, tmp_path):
    model.script(FAILURES["bad_key"], FAILURES["bad_key"], FAILURES["bad_key"])
    jobs = [fleet.submit(scan(1, 2)), fleet.submit(b"no document")]
    fleet.run()
    fleet.fleet.retry(jobs[0])
    fleet.run()
    assert {key.split("/")[1] for key in fleet.stored()} >= {"images", "readings", "questions", "answers"}
    for job in jobs:
        fleet.fleet.purge(job)
    assert fleet.stored() == []
    assert not list((tmp_path / "store" / "v1").glob("documents/*"))


@pytest.mark.parametrize("pools", range(4))
def test_nothing_is_left_of_a_job_that_was_under_way(fleet, pools):
    job = fleet.submit(scan(1, 2))
    for pool in (Pool.PREPARE, Pool.OCR, Pool.ASSEMBLE)[:pools]:
        fleet.run(pool)
    fleet.fleet.purge(job)
    fleet.run()
    assert fleet.stored() == []


def test_a_page_that_is_being_read_is_not_stored_after_the_purge(fleet, monkeypatch):
    job = fleet.submit(scan(1))
    fleet.run(Pool.PREPARE)
    reader = type(stages.Services(fleet.fleet.settings).reader)
    read = reader.read
    monkeypatch.setattr(reader, "read", lambda *arguments: fleet.fleet.purge(job) or read(*arguments))
    fleet.run()
    assert fleet.stored() == []


@pytest.mark.parametrize("options", [{}, {"type": "none"}])
@pytest.mark.parametrize("pages", [2, 3], ids=["same file", "shared pages"])
def test_what_another_job_needs_stays_until_that_is_purged_too(fleet, model, pages, options):
    first = fleet.submit(scan(1, 2))
    fleet.run()
    second = fleet.submit(scan(1, pages), **options)
    fleet.run()
    fleet.fleet.purge(first)

    result = fleet.client.result(second)
    needed = [page.image_key for page in result.pages] + [page.reading_key for page in result.provenance.pages]
    assert all(map(fleet.store.exists, needed))
    assert sum(key.startswith(("v1/questions/", "v1/answers/")) for key in fleet.stored()) == 2 * len(model.requests)
    fleet.fleet.purge(second)
    assert fleet.stored() == []


def test_a_document_from_extract_keeps_its_pages_and_can_be_purged_with_no_redis(fleet, tmp_path, monkeypatch):
    (file := tmp_path / "local.tif").write_bytes(scan(1, 2))
    result = verifield.extract(file)
    job = fleet.submit(scan(1, 1))
    fleet.run()
    monkeypatch.delenv("VERIFIELD_REDIS_URL")
    alone = Fleet(Settings.load())
    alone.purge(job)
    assert fleet.store.exists(result.pages[0].image_key)
    alone.purge_document(hashlib.sha256(scan(1, 2)).hexdigest())
    assert fleet.stored() == []


def test_a_servers_index_hears_of_a_purge(fleet):
    job, document_id = fleet.submit(scan(1)), hashlib.sha256(scan(1)).hexdigest()
    changes.ask_for(fleet.store)
    fleet.fleet.purge(job)
    assert list(map(changes.document_of, fleet.store.keys(keys.CHANGES))) == [document_id]


def test_retention_purges_only_jobs_that_ended_long_enough_ago(fleet):
    old = fleet.submit(scan(1))
    fleet.run()
    waiting = fleet.submit(scan(2))
    fleet.configure(retention_days=1)
    Sweeper(fleet.fleet).enforce_retention()
    assert fleet.client.job_ids() == [waiting, old]
    fleet.configure(retention_days=0.01 / 86_400)
    time.sleep(0.01)
    Sweeper(fleet.fleet).enforce_retention()
    assert fleet.client.job_ids() == [waiting]
