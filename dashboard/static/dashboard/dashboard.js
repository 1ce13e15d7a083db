// Keeps the parts marked data-live current, and drives the filters, the tick boxes and the Copy buttons.
"use strict";
(() => {
  const PAUSE_MS = 2500;
  const TYPING_PAUSE_MS = 350;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];

  // A refresh must not sweep away what the user is in the middle of.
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

  // Draws the parts again from the page's address, except those that `spare` picks.
  async function refresh(selector, spare) {
    const address = location.href;
    const answer = await fetch(address, { headers: { "X-Refresh": "1" }, signal: AbortSignal.timeout(15000) });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    if (address !== location.href) return; // The user has typed on, and a newer answer is on its way.
    if (answer.redirected) return location.reload(); // The login has ended, or the record has gone.
    if (!answer.ok) throw new Error(answer.statusText);
    for (const part of all(selector)) {
      const fresh = page.getElementById(part.id);
      if (fresh && !fresh.isEqualNode(part) && !spare(part)) replace(part, fresh);
    }
  }

  async function keepCurrent(pulse) {
    const started = performance.now();
    if (!document.hidden) {
      const works = await refresh("[data-live]", isInUse).then(() => true, () => false);
      const word = works ? "Live" : "Not answering";
      if (pulse.textContent !== word) pulse.textContent = word;
      pulse.classList.toggle("jm-stale", !works);
    }
    // A server that is slow to answer is asked less often.
    setTimeout(keepCurrent, PAUSE_MS + Math.min(3 * (performance.now() - started), 10000), pulse);
  }

  // The address follows the controls, and the list follows the address, so the three cannot disagree.
  let typingTimer = null;
  function followControls() {
    clearTimeout(typingTimer);
    typingTimer = null;
    const values = [...new FormData(document.querySelector(".jm-filters"))].filter(([, value]) => value);
    history.replaceState(null, "", location.pathname + (values.length ? `?${new URLSearchParams(values)}` : ""));
    refresh("[data-filtered]", (part) => part.matches(".jm-facet > :focus-within")).catch(() => location.reload());
  }

  function countTicks(target) {
    const ticks = all("input[name=chosen][type=checkbox]");
    const every = document.querySelector("#bulk [name=every]");
    if (target.matches(".jm-tick-all") || (target === every && every.checked)) {
      ticks.forEach((tick) => (tick.checked = target.checked));
    }
    const ticked = ticks.filter((tick) => tick.checked).length;
    if (every && ticked < ticks.length) every.checked = false;
    all("#bulk output").forEach((count) => (count.value = every?.checked ? count.dataset.total : ticked));
  }

  async function copy(button) {
    const source = document.getElementById(button.dataset.copy);
    getSelection().selectAllChildren(source);
    // Browsers give the clipboard API only to pages served over HTTPS or from localhost.
    const isCopied = navigator.clipboard
      ? await navigator.clipboard.writeText(source.textContent).then(() => true, () => false)
      : document.execCommand("copy");
    button.lastChild.textContent = isCopied ? "Copied" : "Press Ctrl+C";
  }

  document.addEventListener("DOMContentLoaded", () => {
    const pulse = document.querySelector(".jm-pulse");
    if (pulse) setTimeout(keepCurrent, PAUSE_MS, pulse);
  });

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    // The second click of a double click may land on the next page's button, which the server cannot tell.
    if (button?.form && event.detail > 1) event.preventDefault();
    if (button?.dataset.copy) copy(button);
    all(".jm-facet[open]").forEach((menu) => (menu.open = menu.contains(event.target)));
  });

  document.addEventListener("input", ({ target }) => {
    // A date changes with each digit of its year.
    if (!target.closest(".jm-filters") || (target.type === "date" && target.value.startsWith("0"))) return;
    clearTimeout(typingTimer);
    typingTimer = setTimeout(followControls, target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE_MS);
  });

  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (form.matches(".jm-filters")) {
      event.preventDefault();
      followControls();
    }
    if (!form.matches("#act, #bulk")) return;
    if (typingTimer) followControls();
    form.elements.next.value = location.pathname + location.search;
    // An export takes what the controls show now, even if the list is still being drawn.
    if (submitter.closest("[data-for-list]")) submitter.formAction = submitter.formAction.split("?")[0] + location.search;
  });

  document.addEventListener("change", ({ target }) => target.closest(".jm-list") && countTicks(target));

  // This runs before Unfold's handler and stops it, since that throws on a file input without Unfold's markup.
  document.addEventListener("change", (event) => {
    const { target } = event;
    if (!target.matches(".jm-drop")) return;
    event.stopPropagation();
    const { most } = target.dataset;
    target.setCustomValidity(target.files.length > most ? `Choose at most ${most} files at a time.` : "");
  }, { capture: true });
})();
