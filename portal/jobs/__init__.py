"""Background jobs. The row is the truth; a Celery message only says which row to try."""
