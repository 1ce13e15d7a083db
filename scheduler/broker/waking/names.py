"""What a queue is called in a broker."""

import re
from hashlib import sha256

# The strictest rule is that of Amazon SQS: 80 letters, digits, hyphens and underscores.
LONGEST = 80


def name_in_broker(queue: str, prefix: str = "jobmill") -> str:
    """A name that had to be changed ends in a digest, so that no two queues share one."""
    name = f"{prefix}-{queue}"
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:LONGEST]
    return name if plain == name else f"{plain[: LONGEST - 9]}-{sha256(name.encode()).hexdigest()[:8]}"
