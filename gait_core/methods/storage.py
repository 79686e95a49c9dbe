"""A fitted model as an NPZ file: its arrays, and one JSON entry for all the rest."""

import json
from io import BytesIO
from zipfile import BadZipFile

import numpy as np

from gait_core.errors import GaitError
from gait_core.methods.base import Method
from gait_core.methods.registry import method, method_name

FORMAT_VERSION = 1


def dump_model(model: Method) -> bytes:
    learned = model.learned()
    arrays = {name: value for name, value in learned.items() if isinstance(value, np.ndarray)}
    header = {
        "version": FORMAT_VERSION,
        "method": method_name(model),
        "parameters": model.get_params(),
        "learned": {name: value for name, value in learned.items() if name not in arrays},
    }
    text = json.dumps(header, default=lambda value: value.tolist())
    file = BytesIO()
    np.savez(file, allow_pickle=False, header=np.frombuffer(text.encode(), np.uint8), **arrays)
    return file.getvalue()


def load_model(content: bytes) -> Method:
    try:
        with np.load(BytesIO(content), allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
        newer = header["version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise GaitError("this is not a saved model, or it is damaged") from error
    if newer:
        raise GaitError("this model was saved by a later release; upgrade to open it")
    model = method(header["method"], **header["parameters"])
    for name, value in (header["learned"] | arrays).items():
        setattr(model, name, value)
    return model
