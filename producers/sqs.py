"""`verifield ingest sqs`: S3's own notifications, plain or wrapped by SNS or EventBridge."""

import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import unquote_plus

from producers.admission import Admission, InboxMessage
from verifield.intake import is_clutter
from verifield.model.errors import BadInput
from verifield.store import aws
from verifield.store.address import S3Address

WAIT_SECONDS = 5
"""A stop has to wait this out."""

Created = tuple[S3Address, str | None]
"""An object, and its version where the bucket keeps them."""


def created_objects(body: str) -> list[Created]:
    """Empty for a test event, a deletion and the like."""
    try:
        return _unwrap(json.loads(body))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise BadInput("bad_message", "It isn't an S3 event, plain or wrapped by SNS or EventBridge.") from None


def _unwrap(event: Any) -> list[Created]:
    if event.get("Type") == "Notification":
        return _unwrap(json.loads(event["Message"]))
    if event.get("Event") == "s3:TestEvent":
        return []
    if "detail-type" in event:
        created = event["detail-type"] == "Object Created"
        return [_object(event["detail"], "version-id", encoded=False)] if created else []
    new = [record for record in event["Records"] if record["eventName"].removeprefix("s3:").startswith("ObjectCreated")]
    return [_object(record["s3"], "versionId", encoded=True) for record in new]


def _object(about: Any, version_field: str, encoded: bool) -> Created:
    bucket, key, version = about["bucket"]["name"], about["object"]["key"], about["object"].get(version_field)
    if not (isinstance(bucket, str) and isinstance(key, str) and isinstance(version, str | None)):
        raise TypeError
    f"{bucket}{key}{version}".encode()  # JSON can hold half a character, which no name can
    return S3Address(bucket, unquote_plus(key) if encoded else key), None if version == "null" else version


class SqsConsumer:
    """A message is deleted only once its jobs are in the store. Until then SQS delivers it again."""

    def __init__(self, admission: Admission, queue_url: str) -> None:
        admission.require_allowed_buckets()
        self._admission, self._url = admission, queue_url
        self._sqs = aws.client("sqs")

    def poll(self) -> float:
        reply = self._call("receive_message", MaxNumberOfMessages=10, WaitTimeSeconds=WAIT_SECONDS)
        with ThreadPoolExecutor(10) as threads:
            list(threads.map(self._take, reply.get("Messages", [])))
        return 0

    def _take(self, message: dict[str, str]) -> None:
        admission, objects = self._admission, []
        with admission.refusals_noted(messageId=message["MessageId"]):
            objects = created_objects(message["Body"])
        for address, version in objects:
            if is_clutter(address, admission.settings.store):
                continue
            with admission.refusals_noted(messageId=message["MessageId"], uri=str(address)):
                admission.check_allowed(address)
                admission.admit(InboxMessage.model_construct(uri=str(address)), version)
        self._call("delete_message", ReceiptHandle=message["ReceiptHandle"])

    def _call(self, method: str, **request: Any) -> Any:
        with aws.explained("queue", "the SQS queue"):
            return getattr(self._sqs, method)(QueueUrl=self._url, **request)
