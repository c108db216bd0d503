"""The processes of docker/compose.yaml, run with the very same commands, on loopback and without containers."""

import os
import re
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml

from tests.support.paths import ROOT
from tests.support.processes import answers, environment, free_port, wait_until
from tests.support.services import own_services

SERVICES = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]


class Deployment:
    def __init__(self, folder, postgres, redis, **variables):
        self.folder, self.postgres, self.redis = folder, postgres, redis
        web_port, sockets_port = free_port(), free_port()
        self.url, self.sockets_url = f"http://127.0.0.1:{web_port}", f"http://127.0.0.1:{sockets_port}"
        self.variables = SERVICES["web"]["environment"] | {
            "DATABASE_URL": postgres.url,
            "REDIS_URL": redis.url,
            "RONDE_PUBLIC_URL": self.url,
            "RONDE_SECRET_KEY": os.urandom(32).hex(),
            "RONDE_PROXIES": 0,
            "GRANIAN_HOST": "127.0.0.1",
            "GRANIAN_PORT": web_port,
            "GRANIAN_WORKERS": 1,
            "UVICORN_HOST": "127.0.0.1",
            "UVICORN_PORT": sockets_port,
            **variables,
        }
        self.processes = {}

    def environment(self, name):
        """Each has a data folder of its own, as on separate machines."""
        return environment(self.folder / name, **self.variables)

    def start(self, *names):
        for name in names:
            program, *arguments = shlex.split(SERVICES[name]["command"])
            with (self.folder / f"{name}.log").open("ab") as log:
                self.processes[name] = subprocess.Popen(
                    [Path(sys.executable).parent / program, *arguments],
                    env=self.environment(name),
                    cwd=self.folder,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
        for name, url in (("web", self.url), ("sockets", self.sockets_url)):
            if name in names:
                wait_until(lambda url=url: answers(f"{url}/readyz"))

    def migrate(self):
        """Returns the first administrator's link."""
        self.start("migrate")
        assert self.processes.pop("migrate").wait(180) == 0, self.log("migrate")
        return re.search(r"http://\S+", self.log("migrate"))[0]

    def kill(self, name):
        process = self.processes.pop(name)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()


@contextmanager
def deployed(folder, **variables):
    with own_services() as (postgres, redis):
        deployment = Deployment(folder, postgres, redis, **variables)
        try:
            yield deployment
        finally:
            for name in list(deployment.processes):
                deployment.kill(name)
