"""`jobmill alerts`."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from dashboard.alerts import watch, webhook
from dashboard.alerts.models import Alert, Watch
from scheduler.process.console import CommandGroup, add_json_flag


class Command(CommandGroup):
    help = "Post what needs attention to the webhook in ALERT_WEBHOOK_URL."

    def add_subcommands(self) -> None:
        add_json_flag(self.subcommand("list", self.show))
        self.subcommand("send", self.send)
        self.subcommand("test", self.test)

    def handle(self, method: Callable[..., None], **options: Any) -> None:
        if method != self.show and not settings.ALERT_WEBHOOK_URL:
            raise CommandError("Set ALERT_WEBHOOK_URL first.")
        try:
            method(**options)
        except webhook.NotPosted as error:
            raise CommandError(str(error)) from None

    def show(self, as_json: bool, **options: Any) -> None:
        """List the alerts that have not ended, and whether each has been posted."""
        alerts = Alert.objects.order_by("seen_since", "pk")
        if as_json:
            for alert in alerts:
                facts = {"title": alert.title, "since": alert.seen_since, "posted": alert.is_posted}
                self.write_json({"kind": alert.kind, "subject": alert.subject, **facts})
        elif alerts:
            rows = (
                (alert.title, alert.seen_since, "yes" if alert.is_posted else "not yet") for alert in alerts
            )
            self.write_table(("Alert", "Since", "Posted"), rows)
        else:
            self.stdout.write("No alert is open.")
        if error := Watch.objects.values_list("error", flat=True).first():
            self.stderr.write(f"The last post failed. {error}")

    def send(self, **options: Any) -> None:
        """Post now what has started or ended, however briefly it has lasted. It needs no worker."""
        posted = watch.take_turn(grace=timedelta(), rest=timedelta())
        self.stdout.write(
            "A running process is checking already." if posted is None else f"Changes posted: {posted}."
        )

    def test(self, **options: Any) -> None:
        """Post a test message."""
        webhook.post(["This is a test of Jobmill's alerts."])
        self.stdout.write("The webhook took the test message.")
