"""The ways in, against moto's S3 and SQS and a real Redis."""

import json
import uuid
from pathlib import Path

import jsonschema
import pytest

from benchmarks.rig.fleet import verifield
from benchmarks.rig.reader import scan
from benchmarks.rig.servers import aws_client
from producers import sqs
from producers.admission import Admission, InboxMessage
from producers.inbox import INBOX, InboxConsumer
from producers.s3 import Poller
from producers.schemas import schemas
from verifield.model.errors import BadInput, Outage, UsageError
from verifield.store import bucket as buckets
from verifield.store.address import S3Address
from workers import records
from workers.announcer import DEAD_LETTERS, EVENTS, Announcer

SCHEMAS = Path(__file__).parents[2] / "docs" / "schemas"


class Bucket:
    def __init__(self, fleet, endpoint):
        self.fleet, self.s3, self.name = fleet, aws_client("s3", endpoint), f"b{uuid.uuid4().hex}"
        self.s3.create_bucket(Bucket=self.name)

    def put(self, key, content=None):
        self.s3.put_object(Bucket=self.name, Key=key, Body=scan(1) if content is None else content)
        return f"s3://{self.name}/{key}"

    def admission(self, **settings):
        self.fleet.configure(**{"allowed_buckets": [f"{self.name}/in"]} | settings)
        return Admission(self.fleet.client, "test")

    def poller(self, prefix="", **settings):
        return Poller(self.admission(**settings), S3Address(self.name, prefix), InboxMessage.model_construct(uri=""))

    def jobs(self):
        jobs = (records.manifest_of(self.fleet.store, id_).job for id_ in self.fleet.client.job_ids())
        return sorted(jobs, key=lambda job: job.name)

    def dead_letters(self):
        return list(map(json.loads, self.fleet.redis.lrange(DEAD_LETTERS, 0, -1)))


@pytest.fixture
def bucket(fleet, s3_endpoint, monkeypatch, tmp_path):
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3_endpoint)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(sqs, "WAIT_SECONDS", 0)
    yield Bucket(fleet, s3_endpoint)
    monkeypatch.undo()


def test_the_poller_takes_each_version_once_also_across_restarts_and_purges(bucket, fleet):
    for key in ("in/a.tif", "in/.hidden", "in/folder/", "inner/b.tif"):
        bucket.put(key)
    bucket.poller("in").poll()
    (first,) = bucket.jobs()
    bucket.put("in/a.tif", scan(2))
    bucket.poller("in").poll()
    assert len({job.document_id for job in bucket.jobs()}) == 2
    fleet.fleet.purge(first.id)
    bucket.poller("in").poll()
    assert len(bucket.jobs()) == 1


def test_old_objects_cost_only_the_listing(bucket):
    for number in range(5):
        bucket.put(f"{number}.tif")
    bucket.poller().poll()
    calls = []
    buckets._s3().meta.events.register("before-call.s3", lambda model, **_: calls.append(model.name))
    bucket.poller().poll()
    assert calls == ["ListObjectsV2"]


@pytest.mark.parametrize("prefix", ["", "/out"])
def test_the_poller_never_takes_in_its_own_output(bucket, fleet, prefix):
    bucket.put("a.tif")
    poller = bucket.poller(store=f"s3://{bucket.name}{prefix}")
    poller.poll()
    assert fleet.finish(bucket.jobs()[0].id).source.name == "a.tif"
    poller.poll()
    assert len(bucket.jobs()) == 1


def test_the_longest_prefix_sets_the_type_and_an_oversized_object_is_refused_once(bucket):
    for key in ("in/1", "in/till/2", "in/tiller/3", "4"):
        bucket.put(key)
    bucket.put("5", bytes(5001))
    types = {f"s3://{bucket.name}/in/": "invoice", f"{bucket.name}/in/till": "receipt"}
    poller = bucket.poller(prefix_types=types, max_file_bytes=5000)
    poller.poll(), poller.poll()
    assert [job.options.type for job in bucket.jobs()] == ["invoice", "receipt", "invoice", "auto"]
    assert [letter["code"] for letter in bucket.dead_letters()] == ["file_too_large"]


def test_sqs_takes_real_notifications_once_and_sets_aside_the_rest(bucket, s3_endpoint):
    client = aws_client("sqs", s3_endpoint)
    url = client.create_queue(QueueName=bucket.name)["QueueUrl"]
    arn = client.get_queue_attributes(QueueUrl=url, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    notify = {"QueueConfigurations": [{"QueueArn": arn, "Events": ["s3:ObjectCreated:*"]}]}
    bucket.s3.put_bucket_notification_configuration(Bucket=bucket.name, NotificationConfiguration=notify)
    bucket.put(key := "in/März 1+1 %41.tif")
    bucket.put("private/a.tif")
    again = {"detail-type": "Object Created", "detail": {"bucket": {"name": bucket.name}, "object": {"key": key}}}
    for body in (json.dumps(again), "hello"):
        client.send_message(QueueUrl=url, MessageBody=body)

    sqs.SqsConsumer(bucket.admission(), url).poll()
    bucket.poller("in").poll()

    assert [job.name for job in bucket.jobs()] == ["März 1+1 %41.tif"]
    assert sorted(letter["code"] for letter in bucket.dead_letters()) == ["bad_message", "bucket_not_allowed"]
    left = client.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
    assert left["ApproximateNumberOfMessages"] == left["ApproximateNumberOfMessagesNotVisible"] == "0"


def test_the_forms_of_an_s3_event():
    about = {"bucket": {"name": "b"}, "object": {"key": "a+b%2Bc", "versionId": "7"}}
    plain = json.dumps({"Records": [{"eventName": "ObjectCreated:Put", "s3": about}]})
    by_sns = json.dumps({"Type": "Notification", "Message": plain})
    assert sqs.created_objects(plain) == sqs.created_objects(by_sns) == [(S3Address("b", "a b+c"), "7")]
    assert sqs.created_objects(plain.replace("Created", "Removed")) == []
    assert sqs.created_objects(json.dumps({"detail-type": "Object Deleted", "detail": about})) == []


@pytest.mark.parametrize(
    "body", ["", "[]", "{}", '{"Records": [1]}', '{"Type": "Notification"}', "[" * 100_000], ids=len
)
def test_anything_else_is_no_event(body):
    with pytest.raises(BadInput):
        sqs.created_objects(body)


def test_an_inbox_message_comes_back_as_an_event_and_both_fit_their_schemas(bucket, fleet):
    uri = bucket.put("in/a.tif")
    message = {"uri": uri, "type": "none", "reference": "loan 7", "priority": "high"}
    jsonschema.validate(message, json.loads(schemas()["inbox.json"]))
    fleet.redis.xadd(INBOX, message | {"locale": ""})
    InboxConsumer(bucket.admission()).poll()
    fleet.run()
    Announcer(fleet.fleet).to_stream()

    ((_, entry),) = fleet.redis.xrange(EVENTS)
    jsonschema.validate(event := json.loads(entry["event"]), json.loads(schemas()["event.json"]))
    assert (event["reference"], event["sourceUri"], fleet.redis.xlen(INBOX)) == ("loan 7", uri, 0)
    assert json.loads(Path(event["resultUri"].removeprefix("file://")).read_text())["reference"] == "loan 7"


def test_malformed_inbox_messages_become_dead_letters_that_keep_no_password(bucket, fleet):
    uri, outside = bucket.put("in/a.tif"), bucket.put("inner/a.tif")
    cases = [
        ({"reference": "r"}, "uri: Field required"),
        ({"uri": str(fleet.folder / "local.pdf")}, "uri: String should match"),
        ({"uri": "s3://user:hunter2@bucket/a"}, "no credentials"),
        ({"uri": outside}, "allowed_buckets"),
        ({"uri": uri.replace("in/", "in/../inner/")}, "allowed_buckets"),
        ({"uri": uri + "x"}, "doesn't exist"),
        ({"uri": uri, "type": "poem"}, "type: Input should be"),
        ({"uri": uri, "password": "hunter2"}, "password: Extra"),
        ({"uri": uri, "passwordSecret": "hunter2"}, "`secrets` setting"),
        ({"uri": uri, "schema": '"schema.json"'}, "JSON object"),
        ({"uri": uri, "reference": b"\xff"}, "UTF-8"),
        ({"uri": uri, "reference": "r" * 1025}, "at most 1024 characters"),
        ({"uri": uri, "file": b"%PDF" * 2**18}, "more than 1,048,576 bytes"),
    ]
    reasons = {fleet.redis.xadd(INBOX, fields): reason for fields, reason in cases}
    InboxConsumer(bucket.admission()).poll()
    letters = bucket.dead_letters()
    assert len(letters) == len(cases) and all(reasons[letter["messageId"]] in letter["reason"] for letter in letters)
    assert "hunter2" not in json.dumps(letters) and not bucket.jobs() and not fleet.redis.xlen(INBOX)


def test_an_inbox_message_stays_until_its_job_is_stored(bucket, fleet, monkeypatch):
    fleet.redis.xadd(INBOX, {"uri": bucket.put("in/a.tif")})
    consumer = InboxConsumer(bucket.admission())

    def away(*_):
        raise Outage("store_unreachable", "")

    with monkeypatch.context() as patch, pytest.raises(Outage):
        patch.setattr(records, "accept", away)
        consumer.poll()
    assert verifield("ingest", "redis", "--once").returncode == 2, "no bucket is allowed by default"
    monkeypatch.setenv("VERIFIELD_ALLOWED_BUCKETS", json.dumps([bucket.name]))
    assert verifield("ingest", "redis", "--once").returncode == 0
    assert len(bucket.jobs()) == 1 and not bucket.dead_letters()


def test_the_client_takes_an_object_and_checks_its_arguments(bucket, fleet):
    assert fleet.finish(fleet.client.submit(bucket.put("a.tif"))).pages
    with pytest.raises(UsageError, match="priority"):
        fleet.submit(scan(1), priority="urgent")
    with pytest.raises(TimeoutError):
        fleet.client.wait(fleet.submit(scan(2)), timeout=0.05)


@pytest.mark.parametrize("name", ["inbox.json", "event.json"])
def test_the_published_schemas_are_current(name):
    assert (SCHEMAS / name).read_text() == schemas()[name], "Run: python -m producers.schemas docs/schemas"
