"""Finds the dashboard's pages by their links, and presses every button on them."""

from urllib.parse import parse_qsl, urlsplit

from django.urls import resolve

BUTTONS = "#main button"
# A button is known by the form that it sends and where that goes, so one row stands for a whole list.
DESCRIBE_BUTTONS = """buttons => buttons.map(button =>
    button.type === "submit" && button.form?.method === "post"
        ? [button.form.id, button.getAttribute("formaction")?.split("?")[0] ?? button.name].join(" ")
        : button.dataset.copy ? "copy" : null)"""
# An address always gets the test's own server, and never the example that its field shows.
FILL_REQUIRED = """address => document.querySelectorAll("#content [required]:not([type=file])").forEach(field => {
    if (field.value) return;
    if (field.options) field.selectedIndex = field.options.length - 1;
    else if (/url|address/.test(field.name) || field.placeholder.includes("://")) field.value = address;
    else field.value = field.type === "password" ? "a long enough password" : field.placeholder || "trial";
})"""
MOST_STEPS_OF_A_FORM = 3


def kind_of(url):
    """Equal for the pages of two records of one kind."""
    return resolve(urlsplit(url).path).view_name


class Crawler:
    """`restore` puts the records back as they were. `inspect` is called on each page that a link leads to."""

    def __init__(self, page, feed_url, restore, inspect):
        self.page, self.feed_url, self.restore, self.inspect = page, feed_url, restore, inspect
        self.visited = {}
        self.pressed = set()

    def run(self):
        cookies = self.page.context.cookies()
        for url, buttons in self._visit_pages().items():
            for button in buttons:
                if (kind_of(url), button) in self.pressed:
                    continue
                if self.page.url != url or button not in self._buttons():
                    self.page.goto(url)
                self._press(button)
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
            assert self.page.goto(url).ok, url
            self.inspect(self.page)
            self.visited[self.page.url] = list(filter(None, self._buttons()))
            links = self.page.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
            waiting += [link for link in links if link.startswith(url[: url.index("/admin/")] + "/admin/")]
        return self.visited

    def _buttons(self):
        return self.page.locator(BUTTONS).evaluate_all(DESCRIBE_BUTTONS)

    def _press(self, button):
        """Press it, see its questions and forms through, and then press what it brought to light, such as Undo."""
        kind = kind_of(self.page.url)
        self.pressed.add((kind, button))
        if button == "copy":
            self.page.locator("[data-copy]").first.click()
            return
        if button.startswith("bulk "):
            self.page.get_by_label("Select all", exact=True).check()
        response = self._send(self.page.locator(BUTTONS).nth(self._buttons().index(button)))
        for _ in range(MOST_STEPS_OF_A_FORM):
            onward = self.page.locator("#content form[method=post] button:is(.jm-primary, [type=submit])")
            if response.status != 200 or "content-disposition" in response.headers or not onward.count():
                break
            self.page.evaluate(FILL_REQUIRED, self.feed_url)
            response = self._send(onward.first)
        here = kind_of(self.page.url)
        known = {each for url, buttons in self.visited.items() if kind_of(url) == here for each in buttons}
        for revealed in filter(None, self._buttons()):
            if (
                revealed.startswith(("act ", "copy"))
                and revealed not in known
                and (here, revealed) not in self.pressed
            ):
                self._press(revealed)
                break

    def _send(self, button):
        for upload in self.page.locator("input[type=file]").all():
            upload.set_input_files({"name": "trial.json", "mimeType": "application/json", "buffer": b"{}"})
        self.page.evaluate(
            "window.isOld = true; document.querySelectorAll('form').forEach(f => f.noValidate = true)"
        )
        with self.page.expect_response(lambda response: response.request.method == "POST") as answered:
            button.click()
        response = answered.value
        assert response.status < 400, f"{response.url} gave {response.status}"
        if "content-disposition" not in response.headers:
            self.page.wait_for_function("!window.isOld && document.readyState === 'complete'")
        return response
