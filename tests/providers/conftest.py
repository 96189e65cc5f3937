import pytest

from tests.double.server import Double
from tests.providers.rig import Rig


@pytest.fixture
async def rig():
    async with Double() as double:
        made = Rig(double)
        yield made
        for gateway in made.gateways:
            await gateway.close()
