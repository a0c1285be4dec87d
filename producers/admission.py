"""What the three `ingest` producers share: turning an object in S3 into a job, or into a dead letter."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import structlog
from pydantic import ConfigDict, Field

from producers.client import MAX_REFERENCE, Client
from verifield.intake import display_name, is_clutter, refuse_oversize
from verifield.model.base import Record, digest
from verifield.model.errors import BadInput, UsageError, VerifieldError
from verifield.model.job import DocumentType
from verifield.options import make_options, parse_schema
from verifield.store.address import S3Address
from verifield.store.bucket import download
from workers import metrics, records
from workers.announcer import DEAD_LETTERS
from workers.messages import Priority, now

log = structlog.get_logger()


class InboxMessage(Record):
    """Asks for one document to be read. Each property is a field of an entry in the stream."""

    model_config = ConfigDict(extra="forbid")

    uri: str = Field(pattern="^s3://[^/]+/.+", description="s3://bucket/key, unescaped, in an allowed bucket.")
    type: DocumentType | None = Field(default=None, description="By default its prefix's type, or else auto.")
    json_schema: str | None = Field(default=None, alias="schema", description="A JSON Schema for the data, as text.")
    locale: str | None = Field(default=None, description="How numbers and dates are written, such as de-DE.")
    password_secret: str | None = Field(default=None, description="The name of a configured secret, never a password.")
    reference: str | None = Field(default=None, max_length=MAX_REFERENCE, description="Comes back with the result.")
    priority: Priority = "normal"


class Admission:
    def __init__(self, client: Client, producer: str) -> None:
        self.client, self._producer = client, producer
        self.settings = settings = client.fleet.settings
        self._allowed = list(map(S3Address.of_setting, settings.allowed_buckets))
        types = [(S3Address.of_setting(place), type_) for place, type_ in settings.prefix_types.items()]
        self._types = sorted(types, key=lambda pair: -len(pair[0].folder))

    def require_allowed_buckets(self) -> None:
        if not self._allowed:
            example = """VERIFIELD_ALLOWED_BUCKETS='["my-inbox"]'"""
            raise UsageError("bad_setting", f"Say which buckets messages may name, as in {example}.")

    def check_allowed(self, address: S3Address) -> None:
        # Some servers resolve dots, which would lead out of an allowed prefix.
        if ".." in address.key.split("/") or not any(place.holds(address) for place in self._allowed):
            raise BadInput("bucket_not_allowed", "The object isn't below any entry of the allowed_buckets setting.")
        if is_clutter(address, self.settings.store):
            raise BadInput("not_a_document", "That is a folder, a hidden file or part of Verifield's own store.")

    def admit(self, message: InboxMessage, version_id: str | None = None, delivery: str = "") -> str:
        """The job's id follows from the object's version and the message, so a doubled message gives one job."""
        address = S3Address.parse(message.uri)
        type_ = message.type or next((type_ for place, type_ in self._types if place.holds(address)), "auto")
        schema = parse_schema(message.json_schema.encode()) if message.json_schema else None
        options = make_options(type_, schema, message.locale, message.password_secret)
        self.settings.password_for(options)
        with download(address, version_id) as found:
            job_id = digest(message, found.version, delivery)[:32]
            if records.find_manifest(self.client.fleet.store, job_id):
                return job_id
            refuse_oversize(found.size, self.settings)
            with found.saved() as file:
                return self.client.submit_file(
                    file,
                    options,
                    reference=message.reference,
                    priority=message.priority,
                    name=display_name(address),
                    source_uri=message.uri,
                    job_id=job_id,
                )

    @contextmanager
    def refusals_noted(self, **about: str) -> Iterator[None]:
        """Makes a dead letter of an error that another try would meet again, so that it holds up no other message.

        `about` says which message it was. The rest of a malformed one may be a password, so it isn't kept.
        """
        try:
            yield
        except (BadInput, UsageError) as error:
            self._refuse(error, about)
        except (VerifieldError, OSError):
            raise
        except Exception as error:
            self._refuse(VerifieldError.unexpected(error), about)

    def _refuse(self, error: VerifieldError, about: dict[str, str]) -> None:
        redis = self.client.fleet.redis
        known = {name: value[:2048] for name, value in about.items() if value}
        letter = {"at": now().isoformat(), "producer": self._producer, "code": error.code, "reason": error.message}
        redis.lpush(DEAD_LETTERS, json.dumps(letter | known))
        redis.ltrim(DEAD_LETTERS, 0, self.settings.events_kept - 1)
        metrics.count(redis, "dead_letters")
        log.warning("dead_letter", producer=self._producer, code=error.code, message_id=about.get("messageId"))
