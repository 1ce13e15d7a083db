"""What `jobmill --help` prints. It loads no command, so it answers at once."""

COMMANDS = {
    "Run Jobmill": {
        "up": "run everything in the foreground",
        "down": "stop it, and the embedded servers",
        "status": "show what needs attention, and the counts",
        "backup": "write the embedded database to a file",
        "restore": "replace the embedded database with a backup",
    },
    "Sources": {
        "feeds": "add, find, edit, list, pause and remove feeds; export and apply them as a file",
        "preview_feed": "show a feed's listings, and store nothing",
        "import_feed": "import a feed now, in this process",
        "worth": "show what each feed supplies that no other does",
        "platforms": "list the hiring platforms, or find the board behind an address",
    },
    "Listings": {
        "rules": "drop or keep listings across feeds",
        "companies": "list, merge, block and unblock companies",
        "groups": "show why listings are duplicates, and split or join them",
        "why": "say why a job is not there",
        "followers": "look after the search index, and all else that follows changes",
    },
    "Outlets": {
        "channels": "publish selections of listings as feeds and files",
        "targets": "manage the APIs that files and events are sent to",
        "delivery": "send files at a warm-up pace",
        "export_listings": "write listings as JSON Lines or CSV",
        "mirror": "look after the copies in MongoDB",
        "token": "create, list and revoke the API's tokens",
        "alerts": "post what needs attention to a webhook",
    },
    "Tasks": {
        "tasks": "list, retry, discard and cancel tasks; pause and resume queues",
    },
    "Run the parts one by one": {
        "migrate": "bring your own database's schema up to date",
        "serve": "serve the dashboard and the API",
        "rundramatiq": "run workers",
        "runscheduler": "send a tick every minute",
        "tick": "send one tick, for an outside cron",
        "healthcheck": "check a worker or a scheduler, for containers",
    },
}


def overview() -> str:
    width = max(len(name) for group in COMMANDS.values() for name in group)
    groups = (
        "\n".join([purpose, *(f"  {name:{width}}  {summary}" for name, summary in group.items())])
        for purpose, group in COMMANDS.items()
    )
    closing = (
        "`jobmill COMMAND --help` gives its options. `jobmill help --commands` lists Django's commands too."
    )
    return "\n\n".join(["usage: jobmill COMMAND [options]", *groups, closing])
