"""`jobmill down`."""

from typing import Any

from django.conf import settings

from config.local import servers, startup
from config.local.pidfile import wait_for_exit
from scheduler.process.console import JobmillCommand


class Command(JobmillCommand):
    help = "Stop the embedded servers, and `up` if it runs. All data stays."

    def handle(self, **options: Any) -> None:
        home = startup.home()
        if home.run.exists():
            # It would start the servers again.
            if up := home.up_pidfile.process():
                up.terminate()
                wait_for_exit(up, settings.TASK_DRAIN_SECONDS + 60)
            servers.stop(startup.embedded_servers())
        self.stdout.write("The embedded servers are stopped.")
