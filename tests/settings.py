"""The portal's settings on a scratch folder. Jobs run when a test calls `run_jobs`."""

import os
import tempfile

_scratch = tempfile.TemporaryDirectory(prefix="gait-portal-", ignore_cleanup_errors=True)
os.environ["GAIT_PORTAL_HOME"] = _scratch.name

from portal.settings import *  # noqa: E402, F403
from portal.settings import HOME, MIDDLEWARE, SQLITE  # noqa: E402

SQLITE["TEST"] = {"NAME": HOME / "database" / "test.sqlite3"}  # a file, so threads can share it
CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = "memory://localhost", "memory"
MIDDLEWARE = [name for name in MIDDLEWARE if "servestatic" not in name]  # it serves only ASGI
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
