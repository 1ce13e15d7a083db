"""Checks that saved answers of real boards are read.

    python -m tests.importer.reading.platforms.captures FOLDER

FOLDER holds a folder of files for each platform, named as `--platform` names it. A file with "detail" in its
name is one job, and any other is a page of a list.
"""

import sys
from pathlib import Path

from importer.errors import FeedError
from importer.feeds.preview import preview
from importer.http.limits import Limits
from importer.reading.source import Source


def fault_of(path):
    """What is wrong with the reading of this file, or None."""
    try:
        result = preview(Source(str(path), is_file=True, platform=path.parent.name), Limits())
    except FeedError as error:
        return str(error)
    if lost := [entry for entry in result.entries if entry.outcome in ("failed", "duplicate")]:
        return f"{len(lost)} items are lost. {lost[0].reason}"
    if unread := [warning for entry in result.entries for warning in entry.warnings]:
        return unread[0]
    if "detail" in path.name:
        return (
            None
            if [bool(job.description) for job in result.listings] == [True]
            else "It is not one whole job."
        )
    # A sitemap names only pages, which are not fetched for a file.
    return (
        None if result.listings or (path.parent.name == "sitemap" and result.entries) else "It has no jobs."
    )


def main(folder):
    paths = sorted(path for path in Path(folder).glob("*/*") if path.is_file())
    faults = {path: fault for path in paths if (fault := fault_of(path))}
    for path, fault in faults.items():
        print(f"{path.parent.name}/{path.name}: {fault}")
    print(f"{len(paths) - len(faults)} of {len(paths)} captures are read.")
    return 1 if faults or not paths else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
