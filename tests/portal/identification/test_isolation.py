import os
from functools import partial

import pytest

from gait_core.errors import ReadError
from portal.identification.isolation import isolated


def test_a_reader_that_crashes_fails_only_its_file():
    with pytest.raises(ReadError, match=r"walk\.c3d: it crashed the reader"):
        isolated(partial(os._exit, 139), "walk.c3d")

    assert isolated(os.getpid, "next.c3d") != os.getpid()
