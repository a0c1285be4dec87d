"""The one chat client: requests, retries, the deadline and cost."""
