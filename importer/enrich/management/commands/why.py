"""`jobmill why`."""

from argparse import ArgumentParser
from typing import Any

from importer.enrich.why.answer import MOST_SHOWN, answer
from scheduler.process.console import JobmillCommand, add_json_flag, clear_errors
from scheduler.process.logs import printable

NEVER_SEEN = "Never seen: no listing, filtered item or failed item fits."


class Command(JobmillCommand):
    help = "Say why a job is not among the listings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "words",
            nargs="+",
            metavar="LINK_OR_WORDS",
            help="a link, an id, or words of the title, company and place",
        )
        add_json_flag(parser)

    def handle(self, words: list[str], as_json: bool, **options: Any) -> None:
        with clear_errors():
            findings, has_more, doubts = answer(" ".join(words))
        if as_json:
            for finding in findings:
                self.write_json(finding.as_json())
            if not findings:
                self.write_json({"outcome": "never seen", "reasons": [NEVER_SEEN, *doubts]})
            return
        lines = [] if findings else [NEVER_SEEN, *doubts]
        for finding in findings:
            known_as = ", ".join(
                filter(None, (finding.company, f"from {finding.source}", finding.listing_id))
            )
            lines += [
                f"{finding.title} ({known_as})",
                *(f"  {reason.sentence}" for reason in finding.reasons),
            ]
        if has_more:
            lines.append(f"More than these {MOST_SHOWN} fit. Give more words, or the link.")
        self.stdout.write("\n".join(map(printable, lines)))
