"""The worker tells every phone of an announcement, through a stand-in push service that is slow to answer."""

import threading
import time
from base64 import urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, generate_private_key
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from accounts.outbox import BACKLOG
from benchmarks.hall.seeding import Hall
from tournaments.actions.alerts import announce
from tournaments.models import PushSubscription

DELAY = 0.1
PATIENCE = 30
_POINT = generate_private_key(SECP256R1()).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
_KEYS = {"public_key": urlsafe_b64encode(_POINT).decode(), "secret": "A" * 22}


def measure(hall: Hall, port: int) -> None:
    arrived = threading.Semaphore(0)

    class Service(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            time.sleep(DELAY)
            self.send_response_only(201)
            self.send_header("Content-Length", "0")
            self.end_headers()
            arrived.release()

    def seconds_to_tell(users: list[int]) -> float:
        PushSubscription.objects.bulk_create(
            PushSubscription(user_id=pk, endpoint=f"http://127.0.0.1:{port}/{pk}", **_KEYS) for pk in users
        )
        start = time.perf_counter()
        announce(hall.owner, hall.event, "Lunch", notify=True)
        assert all(arrived.acquire(timeout=PATIENCE) for _user in users)
        seconds = time.perf_counter() - start
        PushSubscription.objects.all().delete()
        return seconds

    everyone = list(hall.event.players.values_list("user", flat=True))
    with ThreadingHTTPServer(("127.0.0.1", port), Service) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        _warm_up, few, many = map(seconds_to_tell, (everyone[:2], everyone[:BACKLOG], everyone))
        server.shutdown()
    alone, together = BACKLOG / few, len(everyone) / many
    print(
        f"Pushes: {len(everyone)} in {many:.1f} s, {together:.0f} a second, "
        f"{together / alone:.1f} times the {alone:.1f} a second of {BACKLOG} sent one at a time"
    )
