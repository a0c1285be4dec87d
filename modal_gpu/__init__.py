"""OCR on Modal's GPUs: the app that runs there, and the reader that calls it."""
