"""allauth stores which Discord or Google account signs in to which account. This is what Ronde adds."""

from django.db import models


class Mention(models.Model):
    """The owner of this Discord account wants to be mentioned in pairings. It goes when they disconnect it."""

    account = models.OneToOneField("socialaccount.SocialAccount", models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"mention {self.pk}"
