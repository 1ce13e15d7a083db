"""Posts what needs attention to a webhook, once when it starts and once when it ends."""
