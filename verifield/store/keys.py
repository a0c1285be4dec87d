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
