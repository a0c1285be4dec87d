"""Data in the form of any JSON Schema. An LLM says where each value stands, and code copies it from the page."""
