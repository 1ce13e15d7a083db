from typing import Any

from django.core.management import CommandError

from dashboard.api import tokens
from dashboard.api.models import Token
from scheduler.process.console import CommandGroup, add_json_flag, clear_errors


class Command(CommandGroup):
    help = "Create, list and revoke the tokens of the REST API."

    def add_subcommands(self) -> None:
        create = self.subcommand("create", self.create)
        create.add_argument("name", help="who or what will use it")
        create.add_argument("--write", action="store_true", help="let it start imports as well as read")
        add_json_flag(self.subcommand("list", self.show))
        self.subcommand("revoke", self.revoke).add_argument("name")

    def create(self, name: str, write: bool, **options: Any) -> None:
        """Print a new token, which cannot be shown again. It is read-only without --write."""
        with clear_errors():
            self.stdout.write(tokens.create(name, can_write=write)[1])

    def show(self, as_json: bool, **options: Any) -> None:
        """List the tokens, without their secrets."""
        rows = [
            (t.name, "read-write" if t.can_write else "read-only", t.created_at, t.last_used_at, t.revoked_at)
            for t in Token.objects.all()
        ]
        if not as_json:
            self.write_table(("Name", "Access", "Created", "Last used", "Revoked"), rows)
            return
        for row in rows:
            self.write_json(
                dict(zip(("name", "access", "createdAt", "lastUsedAt", "revokedAt"), row, strict=True))
            )

    def revoke(self, name: str, **options: Any) -> None:
        """Stop a token from working, at once."""
        if not (name.isprintable() and tokens.revoke(Token.objects.filter(name=name.strip()))):
            raise CommandError(f"No token in use is named {name!r}. `jobmill token list` shows the names.")
        self.stdout.write(f"Revoked {name}.")
