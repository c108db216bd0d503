"""A stand-in for the OAuth 2 servers of Discord and Google, on loopback."""

import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import jwt
import pytest
from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter
from allauth.socialaccount.providers.google.views import GoogleOAuth2Adapter

KEYS = {"client_id": "ronde", "secret": "shared"}
TOKEN = "provider-access-token"
DISCORD_ID = "180351110224678912"


class Provider(ThreadingHTTPServer):
    """Whoever comes is `person`, and consents unless `refuses`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.url, self.codes, self.refuses = f"http://127.0.0.1:{self.server_address[1]}", set(), False
        self.person = {"id": DISCORD_ID, "name": "Zoé", "email": "zoe@example.org", "verified": True}

    def way_back(self, leaving):
        """Follow the page that sends a browser here, and return the address to which it is sent back."""
        address = leaving["Refresh"].removeprefix("0; url=")
        assert address.startswith(self.url)
        return httpx.get(address, trust_env=False).headers["Location"]


class Exchange(BaseHTTPRequestHandler):
    def do_GET(self):
        path, asked, person = urlsplit(self.path).path, dict(parse_qsl(urlsplit(self.path).query)), self.server.person
        if path == "/authorize" and asked["client_id"] == KEYS["client_id"]:
            self.server.codes.add(code := secrets.token_hex())
            answer = {"error": "access_denied"} if self.server.refuses else {"code": code}
            self.reply(302, {}, f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}")
        elif path == "/me" and self.headers["Authorization"] == f"Bearer {TOKEN}" and person["id"]:
            profile = {key: person[key] for key in ("id", "email", "verified")}
            self.reply(200, profile | {"username": "handle", "global_name": person["name"], "avatar": "portrait"})
        else:
            self.reply(401, {"message": "401: Unauthorized"})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if sent["code"] not in self.server.codes or sent["client_secret"] != KEYS["secret"]:
            return self.reply(400, {"error": "invalid_grant"})
        self.server.codes.remove(sent["code"])
        person = self.server.person
        claims = {"iss": "https://accounts.google.com", "aud": KEYS["client_id"], "exp": int(time.time()) + 600}
        claims |= {"sub": person["id"], "name": person["name"], "email": person["email"], "picture": "portrait"}
        id_token = jwt.encode(claims | {"email_verified": person["verified"]}, "k" * 32)
        return self.reply(200, {"access_token": TOKEN, "refresh_token": TOKEN, "id_token": id_token})

    def reply(self, status, body, location=None):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        if location:
            self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(settings, monkeypatch):
    settings.SOCIALACCOUNT_PROVIDERS = {"discord": {"APP": KEYS}, "google": {"APP": KEYS}}
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Provider() as server:
        for adapter, profile in ((DiscordOAuth2Adapter, "profile_url"), (GoogleOAuth2Adapter, "identity_url")):
            for name, path in (("authorize_url", "authorize"), ("access_token_url", "token"), (profile, "me")):
                monkeypatch.setattr(adapter, name, f"{server.url}/{path}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
