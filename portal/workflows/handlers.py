"""The workflows that run as jobs."""

from portal.jobs.runner import handler
from portal.workflows.demo import build_demo
from portal.workflows.ingest.job import import_upload
from portal.workflows.recompute import recompute
from portal.workflows.refresh import refresh

handler("demo")(build_demo)
handler("ingest")(import_upload)
handler("recompute")(recompute)
handler("refresh")(refresh)
