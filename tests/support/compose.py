"""Starts the services of docker/compose.yaml as plain processes on loopback, with the file's own commands."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import yaml

from support.study import free_port, in_background, wait_until

DOCKER = Path(__file__).parents[2] / "docker"
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]
PASSWORD = "p@ss/w:rd #1"


class Compose(ExitStack):
    """Hosts become loopback, ports become free ones, and the volumes under /srv lie in `folder`."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.processes = folder, {}
        self.ports = {port: str(free_port()) for port in ("5432", "5000", "4200", "8080")}
        self.image = dict(re.findall(r"^(?:ENV| +) *([A-Z_]+)=(\S+)", (DOCKER / "Dockerfile").read_text(), re.M))
        self.postgres = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
        if not self.postgres:
            pytest.skip("needs PostgreSQL")

    def local(self, text):
        text = re.sub(r"\$\{POSTGRES_PASSWORD:\?.*\}", PASSWORD, str(text)).replace("0.0.0.0", "127.0.0.1")
        text = re.sub(rf"\b({'|'.join(SERVICES)}):(?=\d)", "127.0.0.1:", text)
        text = re.sub(rf"\b({'|'.join(self.ports)})\b", lambda found: self.ports[found[0]], text)
        return text.replace("/srv/", f"{self.folder}/")

    def environment(self, name):
        own = self.image | SERVICES[name]["environment"]
        path = os.pathsep.join([os.environ["PATH"], str(Path(self.postgres).parent)])
        return {key: self.local(value) for key, value in own.items() if value} | {"PATH": path}

    def start(self, name):
        root = self.folder / "workspace" if name == "worker" else self.folder
        command, log = map(self.local, SERVICES[name]["command"]), self.folder / f"{name}.log"
        started = (
            self._database()
            if name == "postgres"
            else in_background(root, *command, log=log, env=self.environment(name))
        )
        self.processes[name] = self.enter_context(started)

    def wait_for(self, name):
        check = list(map(self.local, SERVICES[name]["healthcheck"]["test"][1:]))

        def healthy():
            assert self.processes[name].poll() is None, (self.folder / f"{name}.log").read_text()
            return subprocess.run(check, env=os.environ | self.environment(name), capture_output=True).returncode == 0

        wait_until(healthy, name, every=1)

    @contextmanager
    def _database(self):
        """What the image's entry point does: a new cluster with the password, then the scripts that it is given."""
        env, user = self.environment("postgres"), {"user": "nobody"} if os.geteuid() == 0 else {}
        with tempfile.TemporaryDirectory() as folder, (self.folder / "postgres.log").open("w") as log:
            if user:
                shutil.chown(folder, **user)
            env = os.environ | env | {"PGDATA": f"{folder}/data", "PGPORT": self.ports["5432"], "LC_ALL": "C.UTF-8"}
            options = {"cwd": folder, "env": env, "stdout": log, "stderr": log, **user}
            Path(folder, "password").write_text(env["POSTGRES_PASSWORD"])
            Path(folder, "password").chmod(0o644)
            initdb = ["initdb", f"--username={env['POSTGRES_USER']}", "--pwfile=password", "--auth=scram-sha-256"]
            subprocess.run([*initdb, "--no-sync"], check=True, **options)
            with (DOCKER / "databases.sql").open() as script:
                subprocess.run(["postgres", "--single", "-F", "postgres"], stdin=script, check=True, **options)
            local = ["-F", "-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories="]
            with subprocess.Popen([*SERVICES["postgres"]["command"], *local], **options) as process:
                try:
                    yield process
                finally:
                    process.send_signal(2)
