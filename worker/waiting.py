"""Waiting on the event loop."""

import asyncio


async def wait_for_event(event: asyncio.Event, seconds: float | None) -> None:
    """Until the event is set or the time is up, when it is set too. Cheaper than a cancelling timeout."""
    timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, event.set)
    try:
        await event.wait()
    finally:
        if timer:
            timer.cancel()
