"""The data folder."""

import secrets
from pathlib import Path


def prepare_home(home: Path) -> Path:
    """Create the folder, closed to the machine's other users."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for part in ("database", "files", "tmp"):
        (home / part).mkdir(mode=0o700, exist_ok=True)
    return home.resolve()


def stored_secret_key(home: Path) -> str:
    path = home / "secret-key"
    if not path.exists():
        draft = home / "tmp" / secrets.token_hex()
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50))
        draft.replace(path)
    return path.read_text()
