"""People's decisions, the queue of what needs them, and the audit bundle."""
