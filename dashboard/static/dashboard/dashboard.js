// Keeps the parts marked data-live current, and drives filters, selections and confirmations.
"use strict";
(() => {
  const PAUSE_MS = 2500;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];

  // What the user is in the middle of must not be swept away.
  function isInUse(part) {
    const selection = getSelection();
    return (
      part.querySelector(":active, :focus-visible, input:checked") ||
      (!selection.isCollapsed && selection.containsNode(part, true))
    );
  }

  function replace(part, fresh) {
    const scrollers = ".jm-scroll, pre";
    const offsets = all(scrollers, part).map((box) => [box.scrollLeft, box.scrollTop]);
    const [before, after] = [all("details", part), all("details", fresh)];
    if (before.length === after.length) after.forEach((details, i) => (details.open = before[i].open));
    part.replaceWith(fresh);
    all(scrollers, fresh).forEach((box, i) => box.scrollTo(...(offsets[i] ?? [0, 0])));
  }

  async function refresh() {
    const answer = await fetch(location.href, { headers: { "X-Refresh": "1" }, signal: AbortSignal.timeout(15000) });
    if (answer.redirected) return location.reload(); // Logged out, or the record has gone.
    if (!answer.ok) throw new Error(answer.statusText);
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    for (const part of all("[data-live]")) {
      const fresh = page.getElementById(part.id);
      if (fresh && !fresh.isEqualNode(part) && !isInUse(part)) replace(part, fresh);
    }
  }

  async function keepCurrent(pulse) {
    const started = performance.now();
    if (!document.hidden) {
      const works = await refresh().then(() => true, () => false);
      const word = works ? "Live" : "Not answering";
      if (pulse.textContent !== word) pulse.textContent = word;
      pulse.classList.toggle("jm-stale", !works);
    }
    // A server that is slow to answer is asked less often.
    setTimeout(keepCurrent, PAUSE_MS + Math.min(3 * (performance.now() - started), 10000), pulse);
  }

  document.addEventListener("DOMContentLoaded", () => {
    const pulse = document.querySelector(".jm-pulse");
    if (pulse) setTimeout(keepCurrent, PAUSE_MS, pulse);
  });

  document.addEventListener("submit", (event) => {
    const question = event.submitter?.dataset.question;
    if (question && !confirm(question)) event.preventDefault();
  });

  document.addEventListener("change", ({ target }) => {
    // A date changes with each digit of its year.
    const isHalfTyped = target.type === "date" && target.value.startsWith("0");
    if (target.closest(".jm-filters") && !isHalfTyped) target.form.submit();
    const { most } = target.dataset;
    if (most) target.setCustomValidity(target.files.length > most ? `Choose at most ${most} files at a time.` : "");
    const ticks = all("input[name=chosen]");
    if (target.matches(".jm-tick-all")) ticks.forEach((tick) => (tick.checked = target.checked));
    all("#bulk output").forEach((count) => (count.value = ticks.filter((tick) => tick.checked).length));
  });
})();
