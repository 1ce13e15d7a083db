"""E-mail to the admins, sent by a task so that a mail server's outage loses nothing."""

import dramatiq
from django.core.mail import mail_admins


@dramatiq.actor(max_retries=10, min_backoff=30_000)
def email_admins(subject: str, body: str) -> None:
    mail_admins(subject, body)
