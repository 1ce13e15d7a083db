"""`jobmill dumpdata`: Django's, without the tables that another home fills by itself."""

from typing import Any

from django.core.management.commands import dumpdata

# Migrations, triggers, workers and followers make these again. django_dramatiq has no table at all.
MADE_AGAIN = (
    *("auth.permission", "contenttypes", "django_dramatiq", "sessions"),
    *("scheduler.leader", "scheduler.taskcount", "scheduler.worker"),
    *("followers", "mirror", "search"),
)


class Command(dumpdata.Command):
    def handle(self, *app_labels: str, **options: Any) -> None:
        asked_for = {
            name for label in map(str.lower, app_labels) for name in (label, label.partition(".")[0])
        }
        left_out = [label for label in MADE_AGAIN if label not in asked_for]
        options["exclude"] = [*options["exclude"], *left_out]
        # Permissions and content types have other ids in another home, so they are referred to by name.
        options["use_natural_foreign_keys"] = True
        super().handle(*app_labels, **options)
