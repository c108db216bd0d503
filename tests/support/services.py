"""A PostgreSQL and a Redis of the test's own, which it may stop and kill."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import redis

from tests.support.processes import free_port, wait_until
from tests.support.requirements import missing


class OwnPostgres:
    def __init__(self, folder):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
        self.pg_ctl = shutil.which("pg_ctl") or (debian[-1] if debian else missing("pg_ctl is not installed"))
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        self.folder, self.port = folder, free_port()
        self.url = f"postgres://ronde@127.0.0.1:{self.port}/postgres"
        self._control("init", "-o", "--username=ronde --auth=trust --encoding=UTF8 --locale=C --no-sync")

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._control("start", "--log", f"{self.folder}/log", "-o", options)

    def crash(self):
        """Stop without a checkpoint, as a power cut would."""
        self._control("stop", "--mode", "immediate")

    def query(self, sql):
        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def _control(self, *arguments):
        command = [self.pg_ctl, "--pgdata", f"{self.folder}/data", "--wait", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, timeout=120)


class OwnRedis:
    def __init__(self):
        self.program = shutil.which("redis-server") or missing("redis-server is not installed")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = [self.program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(self._answers)

    def freeze(self):
        """Keep connections open and answer none, as a machine cut off from the network would."""
        self.process.send_signal(signal.SIGSTOP)

    def crash(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return client.ping()
        return False


@contextmanager
def own_services():
    with tempfile.TemporaryDirectory(prefix="ronde-postgres-") as folder:
        postgres, broker = OwnPostgres(folder), OwnRedis()
        postgres.start()
        try:
            broker.start()
            yield postgres, broker
        finally:
            postgres.crash()
            broker.crash()
