"""The e-mails to the admins, as an SMTP server receives them."""

from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from scheduler.models import Task
from tests.dashboard.admin.records import imported_feed, rss
from tests.feedserver import Reply
from tests.harness import free_port, work_off


class Inbox:
    def __init__(self):
        self.is_accepting = True
        self.mail = []

    async def handle_DATA(self, server, session, envelope):
        if not self.is_accepting:
            return "451 Try again later"
        self.mail.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"


@pytest.fixture
def inbox(settings):
    smtp = Controller(Inbox(), hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = smtp.hostname, smtp.port
    settings.ADMINS = [(address, address) for address in ("ada@example.com", "ops@example.com")]
    smtp.start()
    yield smtp.handler
    smtp.stop()


def run_imports(operator, feed, times):
    for _ in range(times):
        operator.act("import_now", feed.pk)
        work_off()


def test_the_admins_hear_of_a_break_and_a_recovery_and_never_see_the_key(operator, server, inbox):
    feed = imported_feed(server, "bakery", "Baker", query="?api_key=s3cret-key")
    server.serve("/bakery", Reply(status=403))
    run_imports(operator, feed, 4)
    server.serve("/bakery", rss("Baker"))
    run_imports(operator, feed, 2)

    (recipients, broken), (_, mended) = inbox.mail
    assert recipients == ["ada@example.com", "ops@example.com"]
    assert broken["Subject"] == "[Jobmill] The feed bakery keeps failing"
    assert "403" in broken.get_content()
    assert mended["Subject"] == "[Jobmill] The feed bakery has recovered"
    assert "s3cret" not in broken.get_content() + mended.get_content()


def test_an_email_outlasts_the_mail_servers_trouble(operator, server, inbox):
    feed = imported_feed(server, "bakery", "Baker")
    server.serve("/bakery", Reply(status=403))
    inbox.is_accepting = False
    run_imports(operator, feed, 3)
    assert (inbox.mail, Task.objects.get(actor="email_admins").state) == ([], "SCHEDULED")

    inbox.is_accepting = True
    work_off(ignore_delays=True)
    assert len(inbox.mail) == 1
