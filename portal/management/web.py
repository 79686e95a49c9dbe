"""How the web server runs."""

from typing import Any

SERVER_OPTIONS: dict[str, Any] = {
    "lifespan": "off",
    "log_config": None,
    "access_log": False,  # addresses hold sign-in links and searched labels
    "server_header": False,
    "timeout_graceful_shutdown": 3,
    "timeout_keep_alive": 75,
    "ws_max_size": 1 << 20,
    "ws_per_message_deflate": False,
}
