"""What the records hold wherever an outsider chooses the text. No page may draw it as an element."""

MARKUP = "<img src=x onerror=alert(1)>"
