"""`verifield ingest redis`: a stream to which any language can add a document's address and options."""

import re
from concurrent.futures import ThreadPoolExecutor

from pydantic import ValidationError

from producers.admission import Admission, InboxMessage
from verifield.model.errors import BadInput
from verifield.store.address import S3_URI, S3Address
from workers import broker, home

INBOX = f"{broker.PREFIX}inbox"
AT_ONCE = 8
LARGEST_MESSAGE = 1024 * 1024


def parse(fields: dict[bytes, bytes]) -> InboxMessage:
    if sum(len(name) + len(value) for name, value in fields.items()) > LARGEST_MESSAGE:
        raise BadInput(
            "bad_message", f"It has more than {LARGEST_MESSAGE:,} bytes. Send a file's address, not the file."
        )
    try:
        # Languages write a value that they lack as an empty one.
        return InboxMessage.model_validate({name.decode(): value.decode() for name, value in fields.items() if value})
    except UnicodeDecodeError:
        raise BadInput("bad_message", "Its fields must be UTF-8 text.") from None
    except ValidationError as error:
        problems = (f"{str(problem['loc'][0])[:40]}: {problem['msg']}." for problem in error.errors()[:5])
        raise BadInput("bad_message", " ".join(problems)) from None


class InboxConsumer:
    """An entry is deleted only once its job is in the store, so the stream holds just what is still to do.

    A second consumer takes the same entries and arrives at the same jobs, so it adds safety and no speed.
    """

    def __init__(self, admission: Admission) -> None:
        admission.require_allowed_buckets()
        self._admission = admission
        self._redis = broker.connect(home.redis_url(admission.settings), as_text=False)

    def poll(self) -> float:
        for _, entries in self._redis.xread({INBOX: "0"}, count=4 * AT_ONCE, block=1000):
            with ThreadPoolExecutor(AT_ONCE) as threads:
                list(threads.map(lambda entry: self._take(entry[0].decode(), entry[1]), entries))
        return 0

    def _take(self, entry_id: str, fields: dict[bytes, bytes]) -> None:
        uri, reference = (fields.get(name, b"").decode(errors="replace") for name in (b"uri", b"reference"))
        uri = uri if re.fullmatch(S3_URI, uri) else ""  # any other kind of address may hold credentials
        with self._admission.refusals_noted(messageId=entry_id, uri=uri, reference=reference):
            message = parse(fields)
            self._admission.check_allowed(S3Address.parse(message.uri))
            self._admission.admit(message, delivery=entry_id)
        self._redis.xdel(INBOX, entry_id)
