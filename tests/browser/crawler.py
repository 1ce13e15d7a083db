"""Finds the dashboard's pages by their links, and presses every button on them."""

import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from django.urls import resolve

MOST_STEPS_OF_A_FORM = 3
MAIN_BUTTON = "#content form[method=post] button:is(.jm-primary, [type=submit])"


def kind_of(url):
    """Equal for the pages of two records of one kind."""
    return resolve(urlsplit(url).path).view_name


class Crawler:
    """`restore` puts the records back as they were. `inspect` gives the faults of each kind of page."""

    def __init__(self, page, feed_url, restore, inspect):
        self.page, self.feed_url, self.restore, self.inspect = page, feed_url, restore, inspect
        self.offered = {}  # For each kind of page and button, an address that has it.
        self.visited = set()
        self.pressed = set()
        self.faults = []  # A run is long, so it goes on after a fault and reports them all.

    def run(self):
        self.page.add_init_script(path=Path(__file__).with_suffix(".js"))
        cookies = self.page.context.cookies()
        self._visit_pages()
        for (kind, button), url in self.offered.items():
            print(f"Pressing {button!r} on {url}", time.strftime("%X"))
            self._open(url)
            self._press(kind, button)
            self.restore()
            self.page.context.add_cookies(cookies)  # A new password ends the login.

    def _visit_pages(self):
        waiting, seen = [self.page.url], set()
        while waiting:
            url = waiting.pop(0)
            identity = kind_of(url), frozenset(name for name, _ in parse_qsl(urlsplit(url).query))
            if identity in seen:
                continue
            seen.add(identity)
            if kind_of(url) in self.visited:
                self._open(url)
            else:
                assert self.page.goto(url).ok, url
                self.faults += self.inspect(self.page)
                self.visited.add(kind_of(url))
            for button in filter(None, self._buttons()):
                self.offered.setdefault((kind_of(self.page.url), button), url)
            waiting += self.page.evaluate("crawler.links()")

    def _open(self, url):
        assert self.page.evaluate("url => crawler.open(url)", url)["status"] == 200, url

    def _buttons(self):
        return self.page.evaluate("crawler.buttons()")

    def _press(self, kind, button):
        """Press it, see its questions and forms through, and then press what it brought to light, such as Undo."""
        self.pressed.add((kind, button))
        element = self.page.locator("#main button").nth(self._buttons().index(button))
        if button == "copy":
            element.click()
            return
        if button.startswith("bulk "):
            self.page.locator(".jm-tick-all").check()
        answer = self._send(element)
        for _ in range(MOST_STEPS_OF_A_FORM):
            if not (answer["asksForMore"] and self.page.locator(MAIN_BUTTON).count()):
                break
            self.page.evaluate("url => crawler.fillRequired(url)", self.feed_url)
            answer = self._send(self.page.locator(MAIN_BUTTON).first)
        if errors := self.page.evaluate("crawler.errors()"):  # Its saving has then not been tried.
            self.faults.append(f"The form of {self.page.url} was never accepted: {errors}")
        here = kind_of(self.page.url)
        for revealed in filter(None, self._buttons()):
            is_new = (here, revealed) not in {*self.offered, *self.pressed}
            if is_new and revealed.startswith(("act ", "copy")):
                self._press(here, revealed)
                break

    def _send(self, button):
        for upload in self.page.locator("input[type=file]").all():
            upload.set_input_files({"name": "trial.json", "mimeType": "application/json", "buffer": b"{}"})
        button.click()
        answer = self.page.evaluate("[crawler.answer, (crawler.answer = null)][0]")
        assert answer, f"A button of {self.page.url} sent nothing."
        if answer["status"] != 200:
            self.faults.append(f"{answer['url']} answered {answer['status']}.")
        return answer
