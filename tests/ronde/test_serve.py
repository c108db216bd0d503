import re
import socket

import httpx

from tests.support.factories import PASSWORD
from tests.support.processes import environment, post_form, run_ronde, serving, wait_until


def test_a_first_start_gives_a_one_time_link_then_runs_tasks_and_backs_up_each_round(tmp_path):
    env, log = environment(tmp_path / "data"), tmp_path / "log"
    with serving(env, log) as (_, url), httpx.Client(base_url=url, follow_redirects=True, trust_env=False) as client:
        link = re.search(r"http://\S+/setup/\S+", log.read_text())[0]
        post_form(client, link, name="Owner", email="owner@example.org", password=PASSWORD, organisation="Shop")
        assert client.get(link).status_code == 404
        assert "DEBUG" not in client.get("/no-such-page/").text
        assert client.get("/demo/sign-in/").status_code == 404
        assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400

        details = {"starts_at": "2030-01-01T10:00", "time_zone": "UTC", "lists": "none", "level": "regular"}
        control = post_form(client, "/events/new/", name="Friday", organisation=1, format="magic:modern", **details)
        event = control.url.path.removesuffix("control/")
        post_form(client, f"{event}desk/", names="A\nB")
        review = post_form(client, f"{event}control/pair/")
        post_form(client, re.search(r'formaction="([^"]+/publish/)"', review.text)[1])
        wait_until(lambda: list((tmp_path / "data" / "backups").glob("*-round.sqlite3.gz")))

        post_form(client, "/accounts/password/reset/", email="owner@example.org")
        wait_until(lambda: "/accounts/password/reset/key/" in log.read_text())
        cookies = client.cookies

    log.unlink()
    with serving(env, log) as (_, url):
        # The session is still good, so the secret key was kept.
        assert httpx.get(f"{url}/profile/", cookies=cookies, trust_env=False).status_code == 200
        assert "/setup/" not in log.read_text()


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_ronde("serve", "--port", taken.getsockname()[1], env=environment(tmp_path))
    assert done.returncode == 2
    assert "Cannot listen on 127.0.0.1" in done.stderr
    assert "Traceback" not in done.stderr
