"""Recognition methods: one file each, in one registry."""

from gait_core.methods.base import Method
from gait_core.methods.batch import Batch
from gait_core.methods.registry import METHODS, method, method_name
from gait_core.methods.storage import dump_model, load_model

__all__ = ["METHODS", "Batch", "Method", "dump_model", "load_model", "method", "method_name"]
