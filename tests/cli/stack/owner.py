"""A program that owns the servers, for tests that signal or kill it: `python owner.py DATA_DIR CACHE_DIR`."""

import json
import sys
import time
from pathlib import Path

import psycopg

from cli.stack.programs import Programs
from cli.stack.servers import LocalServers

if __name__ == "__main__":
    servers = LocalServers(Path(sys.argv[1]), programs=Programs(cache_dir=Path(sys.argv[2])))
    with servers, psycopg.connect(servers.database_url, autocommit=True) as connection:
        connection.execute("CREATE TABLE IF NOT EXISTS starts (id serial)")
        connection.execute("INSERT INTO starts DEFAULT VALUES")
        (starts,) = connection.execute("SELECT count(*) FROM starts").fetchone()
        try:
            print(
                json.dumps({"starts": starts, "pids": [servers.postgres.pid, servers.redis.pid]}),
                flush=True,
            )
            time.sleep(200)
        except KeyboardInterrupt:
            time.sleep(0.3)  # as workers do when they drain
            connection.execute("SELECT 1")
            print("drained" if servers.redis.pid else "Redis is gone", flush=True)
