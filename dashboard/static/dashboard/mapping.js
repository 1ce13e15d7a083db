// Draws the feed form's preview again whenever the mapping is changed. Without this, "Preview again" does.
"use strict";
(() => {
  // It counts the user's changes, so that an answer to an earlier state of the form is dropped.
  let changes = 0;

  function replace(part, fresh) {
    for (const details of part.querySelectorAll("details[id][open]")) {
      fresh.querySelector(`#${details.id}`)?.setAttribute("open", "");
    }
    const offset = part.scrollTop;
    part.replaceWith(fresh);
    fresh.scrollTop = offset;
  }

  async function follow(form) {
    const change = ++changes;
    const body = new FormData(form);
    body.delete("file"); // A file that has been chosen since is sent with the next button.
    body.set("live", "1");
    document.getElementById("preview").setAttribute("aria-busy", "true");
    const answer = await fetch(location.href, { method: "POST", body, headers: { "X-Refresh": "1" } });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (change !== changes) return;
    if (!answer.ok || answer.redirected) throw new Error(answer.statusText);
    const focused = document.activeElement.id;
    for (const part of document.querySelectorAll("[data-follows]")) {
      const fresh = page.getElementById(part.id);
      // A button that is replaced between the press and the release loses its click.
      if (!fresh.isEqualNode(part)) replace(part, fresh);
    }
    document.getElementById(focused)?.focus({ preventScroll: true });
  }

  function sayOutdated() {
    const alert = Object.assign(document.createElement("div"), { className: "jm-alert jm-bad" });
    alert.textContent = "The preview could not follow your change. Press Preview again.";
    document.getElementById("preview").removeAttribute("aria-busy");
    document.getElementById("preview").replaceChildren(alert);
  }

  const isInEditor = (target) => target.closest("#editor:has(.jm-editor)");
  document.addEventListener("input", ({ target }) => isInEditor(target) && changes++);
  document.addEventListener("submit", () => changes++);
  document.addEventListener("change", ({ target }) => isInEditor(target) && follow(target.form).catch(sayOutdated));
})();
