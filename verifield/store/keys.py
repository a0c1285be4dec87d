"""The store's layout. The first part of every key is the version of that layout."""

ROOT = "v1"


def document(document_id: str) -> str:
    """The prefix of all that belongs to one file alone."""
    return f"{ROOT}/documents/{document_id}/"


def source(document_id: str) -> str:
    return f"{document(document_id)}source"


def opened(document_id: str, recipe: str) -> str:
    return f"{document(document_id)}pages/{recipe}/document.json"


def prepared(document_id: str, recipe: str, page_number: int) -> str:
    return f"{document(document_id)}pages/{recipe}/{page_number}.json"


def revisions(document_id: str, options_key: str) -> str:
    return f"{document(document_id)}results/{options_key}/"


def result(document_id: str, options_key: str, revision: int) -> str:
    return f"{revisions(document_id, options_key)}{revision:06}.json"


def failure(document_id: str, job_id: str) -> str:
    """Apart from the revisions, so that a wrong password or a missing model never hides a good result."""
    return f"{document(document_id)}failures/{job_id}.json"


def settled(document_id: str, options_key: str, recipe: str) -> str:
    """Points at the revision that a complete run with these settings gave."""
    return f"{document(document_id)}settled/{options_key}/{recipe}"


# The rest is named by content, so a page or a question that two files share is paid for once.


def image(content_digest: str, extension: str) -> str:
    return f"{ROOT}/images/{content_digest[:2]}/{content_digest}.{extension}"


def reading(request_digest: str) -> str:
    return f"{ROOT}/readings/{request_digest[:2]}/{request_digest}.json"


def question(question_id: str) -> str:
    return f"{ROOT}/questions/{question_id[:2]}/{question_id}.json"


def answer(question_id: str) -> str:
    return f"{ROOT}/answers/{question_id[:2]}/{question_id}.json"


SHARED = tuple(f"{ROOT}/{kind}/" for kind in ("images", "readings", "questions", "answers"))


def flat(shared_key: str) -> str:
    return shared_key.removeprefix(f"{ROOT}/").replace("/", "-")


def unflat(name: str) -> str:
    return f"{ROOT}/{name.replace('-', '/')}"


def uses(document_id: str) -> str:
    """Below it, an empty object for each shared key that the document uses, under its flat name."""
    return f"{document(document_id)}uses/"


def users(shared_key: str) -> str:
    """Below it, an empty object for each document that uses the key."""
    return f"{ROOT}/users/{shared_key.removeprefix(f'{ROOT}/')}/"


# The fleet's records. A job's first run is 1; each retry or review adds one.

QUEUE = f"{ROOT}/queue/"
"""The manifest of each run that hasn't ended. All outstanding work can be rebuilt from these."""
ENDED = f"{ROOT}/ended/"
"""An empty object for each ended job, in order of time."""
OUTBOX = f"{ROOT}/outbox/"
"""Events not yet on the stream."""
WEBHOOKS = f"{ROOT}/webhooks/"
"""Events that the webhook hasn't yet taken."""


def job(job_id: str) -> str:
    return f"{ROOT}/jobs/{job_id}/"


def manifest(job_id: str) -> str:
    return f"{job(job_id)}manifest.json"


def ending(job_id: str, run: int) -> str:
    return f"{job(job_id)}ending-{run}.json"


def job_result(job_id: str, run: int) -> str:
    """The result with the caller's own name, reference and usage."""
    return f"{job(job_id)}result-{run}.json"


def jobs_of(document_id: str) -> str:
    """Below it, an empty object for each job, named by its options' key and its id."""
    return f"{document(document_id)}jobs/"


def ingested(watch: str) -> str:
    """Below it, an empty object for each version of an object that a poller has dealt with."""
    return f"{ROOT}/ingested/{watch}/"


# What the server's index is built from.

DOCUMENTS = f"{ROOT}/documents/"
CHANGES = f"{ROOT}/changes/"
"""An empty object for each change to a document's results, by day and minute."""
CHANGES_WANTED = f"{ROOT}/changes-wanted-until"


def stamps(document_id: str) -> str:
    """Below it, an empty object for each result or failure, named by the time when it was stored."""
    return f"{document(document_id)}stamps/"


def all_revisions(document_id: str) -> str:
    """Under all options."""
    return f"{document(document_id)}results/"


def failures(document_id: str) -> str:
    return f"{document(document_id)}failures/"
