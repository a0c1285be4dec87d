"""python ops/create_buckets.py NAME...: makes the buckets, and returns once they take writes."""

import sys

from botocore.exceptions import BotoCoreError, ClientError
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from verifield.store.aws import client

s3 = client("s3")


@retry(retry=retry_if_exception_type((BotoCoreError, ClientError)), stop=stop_after_delay(120), wait=wait_fixed(1))
def create(bucket: str) -> None:
    if bucket not in [found["Name"] for found in s3.list_buckets().get("Buckets", [])]:
        s3.create_bucket(Bucket=bucket)
    for _ in range(2):  # a new SeaweedFS takes one write before it is ready for more
        s3.put_object(Bucket=bucket, Key=".ready", Body=b"ready")
    s3.delete_object(Bucket=bucket, Key=".ready")


for name in sys.argv[1:]:
    create(name)
