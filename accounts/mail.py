from collections.abc import Iterable
from dataclasses import asdict, dataclass

from django.core.mail import send_mail

from accounts.outbox import Payload, enqueue, sends
from accounts.wording import one_line


@dataclass(frozen=True)
class Mail:
    to: str
    subject: str
    body: str


def queue_mail(mails: Iterable[Mail]) -> None:
    enqueue("mail", (asdict(mail) for mail in mails))


@sends("mail")
def send(payload: Payload) -> None:
    send_mail(one_line(payload["subject"]), payload["body"], None, [payload["to"]])
