"""The workflows that run as jobs."""

from gait_core.reading import warm_up
from portal.capture.services import SAVING_JOB
from portal.jobs.runner import SHORT_WARM_UPS, WARM_UPS, handler
from portal.recordings.sharing import start_readers
from portal.workflows.demo import build_demo
from portal.workflows.ingest.job import import_upload
from portal.workflows.recompute import recompute
from portal.workflows.refresh import refresh
from portal.workflows.tracks import save_tracks

handler("demo")(build_demo)
handler("ingest")(import_upload)
handler("recompute")(recompute)
handler("refresh")(refresh)
handler(SAVING_JOB)(save_tracks)
WARM_UPS.append(warm_up)
SHORT_WARM_UPS.append(start_readers)
