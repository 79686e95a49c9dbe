"""The portal's settings on a scratch folder. Jobs run when a test calls `run_jobs`."""

import os
import tempfile

_scratch = tempfile.TemporaryDirectory(prefix="gait-portal-", ignore_cleanup_errors=True)
os.environ["GAIT_PORTAL_HOME"] = _scratch.name

from portal.settings import *  # noqa: E402, F403
from portal.settings import HOME, SQLITE  # noqa: E402

SQLITE["TEST"] = {"NAME": HOME / "database" / "test.sqlite3"}  # a file, so threads can share it
CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = "memory://localhost", "memory"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
