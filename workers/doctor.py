"""`verifield doctor`: tries each thing that the fleet depends on, and says how to mend what fails."""

import tempfile
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from typing import Literal

from verifield.model.errors import SetupError, VerifieldError
from verifield.model.job import Options
from verifield.settings import Settings
from verifield.stages import Services
from verifield.store import keys
from workers.fleet import Fleet
from workers.members import SWEEPER
from workers.pools import Pool

LIVE_BLOCKS = 3


@dataclass(frozen=True)
class Finding:
    subject: str
    state: Literal["ok", "note", "failed"]
    detail: str


class _Note(Exception):
    """Nothing is broken, but something is off or at risk."""


def examine(settings: Settings, live: bool) -> Iterator[Finding]:
    fleet = Fleet(settings)
    checks: dict[str, Callable[[Fleet], str]] = {
        "store": check_store, "redis": _redis, "workers": _workers, "ocr": _ocr, "model": _model, "buckets": _buckets,
    }  # fmt: skip
    for subject, check in (checks | ({"live": _live} if live else {})).items():
        try:
            yield Finding(subject, "ok", check(fleet))
        except _Note as note:
            yield Finding(subject, "note", str(note))
        except VerifieldError as error:
            yield Finding(subject, "note" if error.code == "no_fleet" else "failed", error.message)


def check_store(fleet: Fleet) -> str:
    store, key = fleet.store, f"{keys.ROOT}/doctor/{uuid.uuid4().hex}"
    store.put(key, b"first")
    try:
        overwrites = store.create(key, b"second") or store.get(key) != b"first"
        list(store.keys(f"{keys.ROOT}/doctor/"))
    finally:
        store.delete(key)
    if overwrites:
        remedy = "Results could be overwritten. Use AWS S3, SeaweedFS or another server that honours it"
        raise SetupError("store_unusable", f"The server ignores If-None-Match. {remedy}.")
    return f"{store.uri('')} can be written, read and listed."


def _redis(fleet: Fleet) -> str:
    info = fleet.redis.info()
    if tuple(map(int, str(info["redis_version"]).split(".")[:2])) < (6, 2):
        raise SetupError("old_redis", f"Redis {info['redis_version']} is too old. Use 6.2 or later.")
    if info.get("maxmemory_policy", "noeviction") != "noeviction":
        raise SetupError("redis_evicts", "Redis may evict parts of the ledger. Set `maxmemory-policy noeviction`.")
    if not info.get("aof_enabled"):
        raise _Note("A restart of Redis would lose unread inbox messages and events. Set `appendonly yes`.")
    return f"Redis {info['redis_version']} keeps every write, and uses {info['used_memory_human']}."


def _workers(fleet: Fleet) -> str:
    try:
        fleet.redis.ping()
    except VerifieldError:
        raise _Note("Unknown without Redis.") from None
    alive = fleet.members.count()
    commands = {pool.value: f"worker {pool}" for pool in Pool} | {SWEEPER: SWEEPER}
    if missing := [f"`verifield {command}`" for role, command in commands.items() if not alive[role]]:
        raise SetupError("no_workers", f"Jobs can't end until these run: {', '.join(missing)}.")
    return ", ".join(f"{alive[role]} {role}" for role in commands) + "."


def _ocr(fleet: Fleet) -> str:
    reader = Services(fleet.settings).reader
    reader.fingerprints()
    return f"The {fleet.settings.ocr_engine} engine " + ("is set up." if reader.remote_slots else "has its models.")


def _model(fleet: Fleet) -> str:
    from httpx import URL, HTTPError, head

    settings = fleet.settings
    if not settings.llm_enabled:
        raise _Note("None is set up, so doubtful text is left for review. Set VERIFIELD_LLM_API_KEY to use one.")
    host = URL(settings.llm_url).host
    try:
        head(settings.llm_url, timeout=10)
    except HTTPError as error:
        message = f"{host} can't be reached ({type(error).__name__}). Check VERIFIELD_LLM_URL and the network."
        raise SetupError("model_unreachable", message) from None
    return f"{host} answers. Only --live tries the key and {settings.llm_model}."


def _buckets(fleet: Fleet) -> str:
    from verifield.store.address import S3Address
    from verifield.store.bucket import list_objects

    if not (allowed := fleet.settings.allowed_buckets):
        return "None is allowed. `ingest sqs` and `ingest redis` need allowed_buckets."
    for place in allowed:
        next(list_objects(S3Address.of_setting(place)), None)
    return f"{', '.join(allowed)} can be listed."


def _live(fleet: Fleet) -> str:
    """In an empty store, so that nothing comes from a cache."""
    from verifield.api import extract_files
    from verifield.llm.ask import ask
    from verifield.verify.questions import word_question

    with tempfile.TemporaryDirectory() as folder, as_file(files("workers") / "sample-scan.pdf") as sample:
        services = Services(fleet.settings.without_llm().model_copy(update={"store": folder}))
        ((_, result),) = extract_files([Path(sample)], Options(type="none"), services)
        if result.error:
            raise SetupError(result.error.code, result.error.message)
        page = result.pages[0]
        lines = [f"OCR read {len(page.text_blocks)} blocks of the scanned sample."]
        if fleet.settings.llm_enabled and page.image_key:
            doubtful = sorted(page.text_blocks, key=lambda block: block.confidence)[:LIVE_BLOCKS]
            question = word_question(page, doubtful, fleet.settings.llm_model)
            gate = Services(fleet.settings).gate
            answer = ask(question, services.store.require(page.image_key), fleet.settings, gate)
            lines += [f"{block.id}: {block.text!r}" for block in doubtful]
            lines += [f"{answer.model} answered: {answer.content}", f"That cost ${answer.usage.cost_usd:.4f}."]
    return "\n".join(lines)
