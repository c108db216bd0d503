from django.core.validators import MaxLengthValidator, validate_email

LONGEST_EMAIL = 254


def validate_stored_email(email: str) -> None:
    """An account's address is stored in lower case, in which a dotted capital I is two characters and no letter."""
    MaxLengthValidator(LONGEST_EMAIL)(email.lower())
    validate_email(email.lower())
