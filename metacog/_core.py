"""What the client takes from `core`. That is a common name, so a user's own `core.py` may hold it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from metacog._shadowing import OUR_HOME, shadow_of


@contextmanager
def _our_core() -> Iterator[None]:
    """Inside, `core` is ours. Afterwards the name is the user's again."""
    if shadow_of("core") is None:
        yield
        return
    theirs = {name: sys.modules.pop(name) for name in _loaded()}
    sys.path.insert(0, str(OUR_HOME))
    try:
        yield
    finally:
        sys.path.remove(str(OUR_HOME))
        for name in _loaded():
            del sys.modules[name]
        sys.modules.update(theirs)


def _loaded() -> list[str]:
    return [name for name in sys.modules if name.partition(".")[0] == "core"]


with _our_core():
    from core import advice as advice
    from core import errors as errors
    from core import flat_rows as flat_rows
    from core import formatting as formatting
    from core import names as names
    from core.admin_key import find_admin_key as find_admin_key
    from core.discovery import find_service as find_service
    from core.schemas.jobs import ACTIVE_STATUSES as ACTIVE_STATUSES
    from core.settings import Settings as Settings
    from core.settings import load_settings as load_settings
    from core.spelling import is_printable as is_printable
