import pytest

from tests.api.pages.play.playing import Player


@pytest.fixture
def new_player(service):
    """Makes a browser that is not signed in."""
    made = []

    def make():
        made.append(Player(service))
        return made[-1]

    yield make
    for each in made:
        each.client.close()
