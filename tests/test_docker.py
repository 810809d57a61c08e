"""The compose file and the image, as far as they can be checked without starting them."""

import re
import shutil
import subprocess

import pytest

from support.compose import DOCKER, PASSWORD, SERVICES
from support.study import call


def test_compose_accepts_the_file_but_only_with_a_password(write):
    command = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(command[0]) or subprocess.run([*command, "version"], capture_output=True).returncode:
        pytest.skip("needs docker compose")
    command += [f"--env-file={write('env', '')}", "--file=compose.yaml", "config"]
    assert "service_healthy" in call(DOCKER, *command, env={"POSTGRES_PASSWORD": PASSWORD}).stdout
    assert "choose a password" in call(DOCKER, *command, env={"POSTGRES_PASSWORD": ""}, status=1).stderr


def test_the_services_are_pinned_unprivileged_checked_and_on_loopback():
    image = (DOCKER / "Dockerfile").read_text()
    assert re.search(r"^FROM python:\d+\.\d+\.\d+-", image, re.M) and re.search(r"^USER [1-9]", image, re.M)
    copied = [name for line in re.findall(r"^COPY (.*) \S+$", image, re.M) for name in line.split()]
    assert set(copied) == set(re.findall(r"^!(.*)", (DOCKER / "Dockerfile.dockerignore").read_text(), re.M))
    assert all((DOCKER.parent / name).exists() for name in copied)
    for service in SERVICES.values():
        assert "build" in service or (re.search(r":\d+\.\d+", service["image"]) and service["user"] != "root")
        assert service["healthcheck"]["test"]
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
