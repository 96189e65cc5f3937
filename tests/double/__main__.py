"""`python -m tests.double --port P`. Prints its port once it listens, and serves until it is ended."""

import argparse
import asyncio
import os
import resource
import signal
import sys

import uvloop

from tests.double.server import Double


async def serve(port: int, until_stdin_closes: bool) -> None:
    loop, ended = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, ended.set)
    if until_stdin_closes:
        loop.add_reader(sys.stdin.fileno(), lambda: os.read(sys.stdin.fileno(), 1024) or ended.set())
    async with Double(port) as double:
        print(double.port, flush=True)
        await ended.wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A stand-in for model providers, on 127.0.0.1.")
    parser.add_argument("--port", type=int, default=0, help="A free one if not given.")
    parser.add_argument("--until-stdin-closes", action="store_true", help="So that it ends with its parent.")
    arguments = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 10_240), most_files))
    uvloop.run(serve(arguments.port, arguments.until_stdin_closes))
