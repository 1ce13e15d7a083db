"""Finds the dashboard's pages by their links, and presses every button on them."""

from collections import deque
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from django.urls import resolve

MOST_STEPS_OF_A_FORM = 4


def kind_of(url):
    """Equal for the pages of two records of one kind."""
    return resolve(urlsplit(url).path).view_name


class Crawler:
    """`restore` puts the records back as they were. `inspect` gives the faults of each kind of page."""

    def __init__(self, page, feed_url, restore, inspect):
        self.page, self.feed_url, self.restore, self.inspect = page, feed_url, restore, inspect
        self.visited = set()
        self.found = set()  # Each a kind of page and a button.
        self.pressed = set()
        self.trails = deque()  # Each such a pair, an address, and the buttons that lead from there to it.
        self.faults = []  # A run is long, so it goes on after a fault and reports them all.

    def run(self):
        self.page.add_init_script(path=Path(__file__).with_suffix(".js"))
        cookies = self.page.context.cookies()
        self._visit_pages()
        while self.trails:
            goal, url, buttons = self.trails.popleft()
            if goal not in self.pressed:
                self._follow(url, buttons)
                self.restore()
                self.page.context.add_cookies(cookies)  # A new password ends the login.

    def _visit_pages(self):
        waiting, seen = deque([self.page.url]), set()
        while waiting:
            url = waiting.popleft()
            identity = kind_of(url), frozenset(name for name, _ in parse_qsl(urlsplit(url).query))
            if identity in seen:
                continue
            seen.add(identity)
            shown = self._ask("open", url) if kind_of(url) in self.visited else self._load(url)
            self._note_buttons(shown, url, [])
            waiting += shown["links"]

    def _load(self, url):
        """As a browser does, with the page's own scripts."""
        self.visited.add(kind_of(url))
        status = self.page.goto(url).status
        self.faults += self.inspect(self.page)
        return self._ask("tryScripts", status)

    def _follow(self, url, buttons):
        """Press the buttons, and then see their questions and forms through."""
        print(url, buttons)
        shown, trail, planned = self._ask("open", url), [], deque(buttons)
        while planned or (shown["asksForMore"] and len(trail) < len(buttons) + MOST_STEPS_OF_A_FORM):
            button = planned.popleft() if planned else shown["mainButton"]
            self.pressed.add((kind_of(shown["url"]), button))
            if shown["asksForMore"]:  # So a form is first sent as it was drawn, which may be empty.
                self.page.evaluate("url => crawler.fill(url)", self.feed_url)
            shown = self._ask("press", button)
            trail.append(button)
            self._note_buttons(shown, url, trail)
        if shown["errors"]:  # Its saving has then not been tried.
            self.faults.append(f"The form of {shown['url']} was never accepted: {shown['errors']}")

    def _note_buttons(self, shown, url, trail):
        for button in shown["buttons"]:
            if (goal := (kind_of(shown["url"]), button)) not in self.found:
                self.found.add(goal)
                self.trails.append((goal, url, [*trail, button]))

    def _ask(self, function, argument):
        shown = self.page.evaluate(f"argument => crawler.{function}(argument)", argument)
        if shown["status"] != 200:
            self.faults.append(f"{shown['url']} answered {shown['status']}.")
        return shown
