"""The HTML door. Pages only read; they write through the REST API."""
