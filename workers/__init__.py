"""The fleet: Celery pools that run the pipeline's stages, and the ledger that keeps their work from being lost."""
