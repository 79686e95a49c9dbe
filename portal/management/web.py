"""How a web process runs."""

import gc
import sys
import threading
from importlib import import_module
from typing import Any

SERVER_OPTIONS: dict[str, Any] = {
    "app": f"{__name__}:load_application",
    "factory": True,
    "lifespan": "off",
    "log_config": None,
    "access_log": False,  # addresses hold sign-in links and searched labels
    "server_header": False,
    "timeout_graceful_shutdown": 3,
    "timeout_keep_alive": 75,
    "timeout_worker_healthcheck": 60,
    "ws_max_size": 1 << 20,
    "ws_per_message_deflate": False,
}
SLOW_IMPORTS = (
    "portal.jobs.celery",
    "portal.recordings.kinds.skeleton",
    "portal.live.scene",
    "gait_core.experiments",
    "gait_core.synthetic",
)


def load_application() -> Any:
    # A live frame waits for the interpreter many times; by default, 5 ms each behind a page.
    sys.setswitchinterval(0.0005)
    application = import_module("portal.asgi").application
    import_module("portal.urls")
    threading.Thread(target=_import_ahead, daemon=True).start()
    return application


def _import_ahead() -> None:
    """Spare the first requests their imports."""
    for module in SLOW_IMPORTS:
        import_module(module)
    gc.freeze()  # or every full collection would walk all that was imported, in some request
