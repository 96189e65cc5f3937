import pytest

from tests.worker.schedules.rig import Rig


@pytest.fixture
def rig(emptied):
    return Rig(emptied)
