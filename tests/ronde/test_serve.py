import socket

import httpx
import pytest

from ronde.cli.commands.serve import advice_for_phones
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

        client.send_form("/accounts/password/reset/", email=EMAIL)
        wait_until(lambda: "/accounts/password/reset/key/" in log.read_text())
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
