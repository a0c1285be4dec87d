"""The ways into the fleet: the Python client, an S3 poller, SQS and a Redis inbox."""
