"""What spans subjects: ingest, recompute, erase, backup, demo."""
