"""The few calls to Stripe, in Ronde's own terms. None may be made while an event is locked."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils.translation import gettext as _

from payments.amounts import CENT
from web.encryption import is_encrypted
from web.errors import ActionRefusedError

if TYPE_CHECKING:
    import stripe

TIMEOUT_SECONDS = 10
_WHOLE_UNITS = {
    *("BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA"),
    *("PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"),
}
_THOUSANDTHS = {"BHD", "JOD", "KWD", "OMR", "TND"}


class StripeUnreachableError(ActionRefusedError):
    """The call may or may not have taken effect."""

    def __init__(self) -> None:
        super().__init__(_("Stripe does not answer. Try again in a moment."), "stripe_unreachable")


class StripeRefusedError(ActionRefusedError):
    """The call took no effect."""


@dataclass(frozen=True)
class Session:
    id: str
    url: str
    status: str
    is_paid: bool
    payment_intent: str
    has_failed: bool
    """A payment method that answers later, such as a direct debit, said no."""


@dataclass(frozen=True)
class Refund:
    id: str
    reference: str
    """Empty for one that was made in Stripe's dashboard."""
    amount: Decimal
    status: str


class Stripe:
    def __init__(self, secret_key: str, currency: str = "EUR") -> None:
        # Slow to import, and most sites never call it.
        import stripe

        stripe.enable_telemetry = False
        self.currency = currency
        self.scale = 1 if currency in _WHOLE_UNITS else 1000 if currency in _THOUSANDTHS else 100
        self.api = stripe.StripeClient(
            secret_key,
            base_addresses={"api": settings.STRIPE_API_URL},
            max_network_retries=0,
            http_client=stripe.HTTPXClient(timeout=TIMEOUT_SECONDS, allow_sync_methods=True),
        ).v1

    def check_key(self) -> None:
        with _explained():
            self.api.checkout.sessions.list({"limit": 1})
            self.api.refunds.list({"limit": 1})
            self.api.payment_intents.list({"limit": 1})

    def create_session(self, amount: Decimal, title: str, reference: str, return_url: str) -> Session:
        price: Any = {
            "currency": self.currency.lower(),
            "unit_amount": self._units(amount),
            "product_data": {"name": title},
        }
        with _explained():
            created = self.api.checkout.sessions.create(
                {
                    "mode": "payment",
                    "line_items": [{"quantity": 1, "price_data": price}],
                    "client_reference_id": reference,
                    "success_url": return_url,
                    "cancel_url": return_url,
                }
            )
        return _session(created)

    def read_session(self, session_id: str) -> Session:
        with _explained():
            return _session(self.api.checkout.sessions.retrieve(session_id, {"expand": ["payment_intent"]}))

    def expire_session(self, session_id: str) -> None:
        with _explained():
            self.api.checkout.sessions.expire(session_id)

    def create_refund(self, payment_intent: str, amount: Decimal, reference: str) -> Refund:
        units = self._units(amount)
        with _explained():
            created = self.api.refunds.create(
                {"payment_intent": payment_intent, "amount": units, "metadata": {"ronde": reference}},
                {"idempotency_key": reference},
            )
        return self._refund(created)

    def list_refunds(self, payment_intent: str) -> list[Refund]:
        with _explained():
            found = self.api.refunds.list({"payment_intent": payment_intent, "limit": 100})
            return [self._refund(each) for each in found.auto_paging_iter()]

    def _units(self, amount: Decimal) -> int:
        if amount * self.scale % 1:
            raise StripeRefusedError(_("This currency has no decimals."), "bad_amount")
        return int(amount * self.scale)

    def _refund(self, refund: "stripe.Refund") -> Refund:
        amount = (Decimal(refund.amount) / self.scale).quantize(CENT)
        reference = (refund.to_dict().get("metadata") or {}).get("ronde", "")
        return Refund(refund.id, reference, amount, refund.status or "pending")


def signed_object(body: bytes, signature: str, secret: str) -> dict[str, Any] | None:
    """What a webhook is about, or None unless it was signed with `secret` in the last five minutes."""
    import stripe

    if not secret or is_encrypted(secret):
        return None
    try:
        return dict(stripe.Webhook.construct_event(body, signature, secret).to_dict()["data"]["object"])
    except (stripe.SignatureVerificationError, ValueError, KeyError, TypeError):
        return None


def _session(session: "stripe.checkout.Session") -> Session:
    intent = session.payment_intent or ""
    intent_id, outcome = (intent, "") if isinstance(intent, str) else (intent.id, intent.status)
    has_failed = session.status == "complete" and outcome in ("canceled", "requires_payment_method")
    is_paid = session.payment_status == "paid"
    return Session(session.id, session.url or "", session.status or "", is_paid, intent_id, has_failed)


def _bad_key() -> ActionRefusedError:
    why = _(
        "Stripe does not accept the organisation’s key. "
        "It needs write access to Checkout Sessions and refunds, and read access to PaymentIntents."
    )
    return ActionRefusedError(why, "bad_key")


@contextmanager
def _explained() -> Iterator[None]:
    """Stripe's own words about a key quote a part of it, so they are never passed on."""
    import stripe

    try:
        yield
    except (stripe.AuthenticationError, stripe.PermissionError):
        raise _bad_key() from None
    except (stripe.InvalidRequestError, stripe.CardError) as error:
        why = _("Stripe refused: %(reason)s") % {"reason": error.user_message}
        raise StripeRefusedError(why, "stripe_refused") from None
    except stripe.StripeError:
        raise StripeUnreachableError from None
