from typing import Any

from allauth.account.adapter import DefaultAccountAdapter

from accounts.addresses import validate_stored_email
from accounts.mail import Mail, queue_mail


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def clean_email(self, email: str) -> str:
        if email:
            validate_stored_email(email)
        return email

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """allauth's mail goes through the outbox like any other."""
        site = {"name": "Ronde", "domain": self.request.get_host()}
        message = self.render_mail(template_prefix, email, {"email": email, "current_site": site, **context})
        queue_mail([Mail(email, message.subject, message.body)])
