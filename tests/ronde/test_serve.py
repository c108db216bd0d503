import json
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from django.urls import reverse

from ronde.cli.commands.serve import _listen, advice_for_phones
from tests.support.mail import mail_server
from tests.support.migrated import migrated_folder
from tests.support.organiser import EMAIL, Organiser
from tests.support.processes import environment, run_ronde, serving, setup_link, wait_until

pytestmark = pytest.mark.laptop


def test_a_first_start_gives_a_one_time_link_then_runs_tasks_and_backs_up_each_round(tmp_path):
    env, log = environment(tmp_path / "data"), tmp_path / "log"
    with serving(env, log) as (_, url), Organiser(url) as client:
        client.set_up_site(link := setup_link(log))
        assert client.get(link).status_code == 404
        assert "DEBUG" not in client.get("/no-such-page/").text
        assert client.get("/demo/sign-in/").status_code == 404
        assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400

        client.start_round(client.create_event(2))
        wait_until(lambda: list((tmp_path / "data" / "backups").glob("*-round.sqlite3.gz")))

        # Without a mail server, the page names the administrator, and no link reaches the log.
        assert "Owner" in client.send_form("/accounts/password/reset/", email=EMAIL).text
        assert "/accounts/password/reset/key/" not in log.read_text()
        cookies = client.cookies

    log.unlink()
    with serving(env, log) as (_, url):
        # The session is still good, so the secret key was kept.
        assert httpx.get(f"{url}/profile/", cookies=cookies, trust_env=False).status_code == 200
        assert "/setup/" not in log.read_text()


def test_the_terminal_says_what_would_keep_phones_out():
    assert "--host 0.0.0.0" in advice_for_phones("127.0.0.1", []).en
    assert "no network" in advice_for_phones("0.0.0.0", []).en
    assert advice_for_phones("0.0.0.0", ["192.168.1.5", "10.0.0.2"]).en.endswith(": 10.0.0.2.")
    assert advice_for_phones("0.0.0.0", ["192.168.1.5"]) is advice_for_phones("192.168.1.5", []) is None


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_ronde("serve", "--port", taken.getsockname()[1], env=environment(tmp_path))
    assert done.returncode == 2
    assert "Cannot listen on 127.0.0.1" in done.stderr
    assert "Traceback" not in done.stderr


def test_under_a_low_file_limit_and_a_hanging_mail_server_the_site_answers_backs_up_and_stops(tmp_path):
    low_limit = ("sh", "-c", 'ulimit -S -n 256 && exec "$@"', "sh", sys.executable, "-m", "ronde")
    with mail_server() as mail, ExitStack() as stack:
        env, log = environment(migrated_folder(tmp_path), EMAIL_URL=f"smtp://127.0.0.1:{mail.port}"), tmp_path / "log"
        process, url = stack.enter_context(serving(env, log, ronde=low_limit))
        client = stack.enter_context(Organiser(url))
        client.set_up_site(setup_link(log))
        phones = [stack.enter_context(socket.create_connection(("127.0.0.1", httpx.URL(url).port))) for _ in range(600)]
        phones[-1].sendall(b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        phones[-1].settimeout(30)
        assert phones[-1].recv(12) == b"HTTP/1.1 200"

        event, mail.hang_next = client.create_event(2), True
        for judge in "abcd":
            client.send_form(f"{event}settings/staff/", role="judge", email=f"{judge}@example.org")
        assert mail.hanging.wait(30)
        client.start_round(event)
        (backup,) = wait_until(lambda: list(tmp_path.glob("backups/*-round.sqlite3.gz")), 15)

        refused = run_ronde("restore", "--replace", backup, env=env)
        assert (refused.returncode, "Ronde is running" in refused.stderr) == (2, True)
        process.send_signal(signal.SIGINT)
        process.wait(15)
    assert "Traceback" not in log.read_text()
    assert json.loads(run_ronde("restore", "--json", "--replace", backup, env=env).stdout)["rows"]["tournaments.Round"]


# Run in a mount namespace of its own, so that the small disk is this test's alone and goes with it.
ON_A_SMALL_DISK = """
import contextlib, pathlib, re, subprocess, sys
from tests.support.processes import *
import django; django.setup()
from tests.support.organiser import EMAIL, PASSWORD, Organiser

disk, log = map(pathlib.Path, sys.argv[1:])
env = environment(disk)

def fill():
    with contextlib.suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        for _ in range(10_000):
            filler.write(bytes(4096))

with serving(env, log) as (_, url), Organiser(url) as client:
    client.set_up_site(setup_link(log))
    client.start_round(event := client.create_event(4))
    wait_until(lambda: list(disk.glob("backups/*-round.*")))
    fill()
    assert (client.get("/readyz").status_code, client.get("/readyz").json()["database"]) == (503, "disk full")
    assert "disk is full" in client.get(f"{event}control/").text
    replies = (client.send_form(f"{event}control/announce/", text="Lunch") for _ in range(500))
    refusal = next(reply for reply in replies if not reply.is_success)
    assert (refusal.status_code, "was not saved" in refusal.text) == (507, True), refusal
fill()
with serving(env, log) as (_, url), Organiser(url) as client:
    client.send_form("/accounts/login/", login=EMAIL, password=PASSWORD)
    assert client.get(event + PAIRINGS).content.startswith(b"%PDF")
subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
assert f"{disk} is read-only" in run_ronde("migrate", env=env).stderr
"""


def test_a_full_disk_is_named_and_the_site_still_starts_to_print(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=24m none "$0" && exec "$@"', disk]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], capture_output=True, check=False).returncode:
        pytest.skip("this system does not let a test mount a small disk")
    pairings = reverse("tournaments:pdf", args=["e", "pairings-by-name"]).removeprefix("/events/e/")
    announce = reverse("tournaments:announce", args=["e"]).removeprefix("/events/e/")
    script = ON_A_SMALL_DISK.replace("PAIRINGS", repr(pairings)).replace("control/announce/", announce)
    env = environment(tmp_path / "driver", DJANGO_SETTINGS_MODULE="ronde.settings")
    command = [*mounted, sys.executable, "-c", script, disk, tmp_path / "log"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_a_connection_sends_each_write_at_once():
    with (
        _listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
