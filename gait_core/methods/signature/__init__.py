"""Our own method: how each body segment's length and direction are distributed over a stride."""

from gait_core.methods.signature.model import Signature

__all__ = ["Signature"]
