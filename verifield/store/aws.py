"""Clients for S3 and SQS, and what their errors mean. Keys, region and endpoint come from AWS's own settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import boto3
import botocore.session
from botocore import exceptions
from botocore.config import Config

from verifield.model.errors import Outage, SetupError

_PASSING = {"SlowDown", "RequestTimeout", "ConditionalRequestConflict", "RequestThrottled", "ThrottlingException"}
_BROKEN_OFF = (exceptions.ConnectionError, exceptions.HTTPClientError, exceptions.IncompleteReadError)


def client(service: Literal["s3", "sqs"]) -> Any:
    session = botocore.session.get_session()
    # Parsing dates takes most of a listing's time, and they are only ever compared.
    session.get_component("response_parser_factory").set_parser_defaults(timestamp_parser=str)
    config = Config(
        connect_timeout=5,
        read_timeout=30,
        retries={"mode": "standard", "total_max_attempts": 3},
        max_pool_connections=64,
        # Several S3 servers break on the newer checksums.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    return boto3.Session(botocore_session=session).client(service, config=config)


def code_of(error: exceptions.ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")


def is_passing(error: exceptions.ClientError) -> bool:
    status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
    return status >= 500 or status == 429 or code_of(error) in _PASSING


@contextmanager
def explained(role: str, place: str) -> Iterator[None]:
    """Raises `Outage` or `SetupError`, with a code that starts with `role`."""
    outage = Outage(f"{role}_unreachable", f"{place} can't be reached. If this lasts, check AWS_ENDPOINT_URL.")
    try:
        yield
    except _BROKEN_OFF:
        raise outage from None
    except exceptions.ClientError as error:
        if is_passing(error):
            raise outage from None
        remedy = "Check that it exists, and that the AWS credentials may use it"
        raise SetupError(f"{role}_unusable", f"Can't use {place}: {code_of(error)}. {remedy}.") from None
    except exceptions.BotoCoreError as error:
        remedy = "Check its name, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_DEFAULT_REGION"
        raise SetupError(f"{role}_unusable", f"Can't use {place}: {type(error).__name__}. {remedy}.") from None
