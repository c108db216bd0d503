"""A stateful stand-in for the part of Stripe that Ronde calls, on loopback. The real library talks to it."""

import json
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

KEY, WEBHOOK_SECRET = "sk_test_standinkey", "whsec_standinsecret"
_serial = count(1)


class StandIn:
    def __init__(self):
        self.sessions, self.refunds, self.answers = {}, [], {}
        self.is_down, self.loses_answers, self.refund_status = False, False, "succeeded"
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.stripe, self.url = self, f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def pay(self, session_id, *, at_once=True):
        """As the customer. Returns whether the page still took a payment."""
        session = self.sessions[session_id]
        if session["status"] != "open":
            return False
        session.update(status="complete", payment_intent=f"pi_{session_id}")
        if at_once:
            self.clear(session_id)
        return True

    def clear(self, session_id):
        self.sessions[session_id]["payment_status"] = "paid"

    def refund(self, intent, amount, reference=""):
        metadata = {"ronde": reference} if reference else {}
        refund = {"id": f"re_{next(_serial)}", "object": "refund", "payment_intent": intent, "amount": amount}
        self.refunds.append(refund | {"status": self.refund_status, "metadata": metadata})
        return self.refunds[-1]

    def kept(self, intent=None):
        """In cents: what was charged, less what went back."""
        paid = [each for each in self.sessions.values() if each["payment_status"] == "paid"]
        back = [each for each in self.refunds if each["status"] != "failed"]
        signed = [(each["payment_intent"], each["amount_total"]) for each in paid]
        signed += [(each["payment_intent"], -each["amount"]) for each in back]
        return sum(amount for own, amount in signed if intent in (None, own))

    def answer(self, method, path, given):
        match method, path.strip("/").split("/")[1:]:
            case "POST", ["checkout", "sessions"]:
                return 200, self._open_session(given)
            case "GET", ["checkout", "sessions"] | ["payment_intents"]:
                return 200, _listed([])
            case "GET", ["checkout", "sessions", name] if name in self.sessions:
                return 200, self._expanded(self.sessions[name])
            case "POST", ["checkout", "sessions", name, "expire"] if self.sessions[name]["status"] == "open":
                self.sessions[name]["status"] = "expired"
                return 200, self.sessions[name]
            case "GET", ["refunds"]:
                return 200, _listed(
                    [each for each in self.refunds if each["payment_intent"] == given.get("payment_intent")]
                )
            case "POST", ["refunds"] if 0 < int(given["amount"]) <= self.kept(given["payment_intent"]):
                return 200, self.refund(given["payment_intent"], int(given["amount"]), given["metadata[ronde]"])
        return _error(400, "invalid_request_error")

    def _open_session(self, given):
        name = f"cs_test_{next(_serial)}"
        self.sessions[name] = {
            "id": name,
            "object": "checkout.session",
            "status": "open",
            "payment_status": "unpaid",
            "payment_intent": None,
            "amount_total": int(given["line_items[0][price_data][unit_amount]"]),
            "url": f"{self.url}/pay/{name}",
            "success_url": given["success_url"],
        }
        return self.sessions[name]

    def _expanded(self, session):
        status = "succeeded" if session["payment_status"] == "paid" else session.get("outcome", "processing")
        intent = {"id": session["payment_intent"], "object": "payment_intent", "status": status}
        return session | {"payment_intent": session["payment_intent"] and intent}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        stripe, address = self.server.stripe, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if address.path.startswith("/pay/"):
            return self._show_page(stripe, address.path.removeprefix("/pay/"))
        key = self.headers.get("Idempotency-Key")
        if stripe.is_down:
            answer = _error(503, "api_error")
        elif self.headers.get("Authorization") != f"Bearer {KEY}":
            answer = _error(401, "invalid_request_error")
        else:
            given = dict(parse_qsl(body or address.query))
            answer = stripe.answers.get(key) or stripe.answer(self.command, address.path, given)
            if self.command == "POST":
                stripe.answers[key] = answer
                answer = _error(504, "api_error") if stripe.loses_answers else answer
        return self._send(answer[0], json.dumps(answer[1]), {"Content-Type": "application/json"})

    do_POST = do_GET  # noqa: N815

    def _show_page(self, stripe, name):
        if self.command == "POST" and stripe.pay(name):
            return self._send(303, "", {"Location": stripe.sessions[name]["success_url"]})
        return self._send(200, '<form method="post"><button>Pay</button></form>', {"Content-Type": "text/html"})

    def _send(self, status, text, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_arguments):
        pass


def _listed(data):
    return {"object": "list", "data": data, "has_more": False, "url": "/v1/list"}


def _error(status, kind):
    return status, {"error": {"type": kind, "message": "The stand-in refuses."}}


@cache
def shared_stand_in():
    """For the tests that walk every endpoint. It lasts as long as the process."""
    return StandIn()
