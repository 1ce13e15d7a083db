// Shows a rule's dry run while it is typed.
"use strict";
(() => {
  const TYPING_PAUSE_MS = 350;
  const [form, trial] = ["rule-form", "trial"].map((id) => document.getElementById(id));
  let timer = null;
  let latest = null;

  async function tryOut() {
    const address = (latest = new URL(form.dataset.trial, location.href));
    for (const name of ["effect", "where", "feeds"]) address.searchParams.set(name, form.elements[name].value);
    const answer = await fetch(address, { redirect: "error" }).catch(() => null);
    const html = answer?.ok ? await answer.text() : '<div class="jm-alert jm-warn">The dry run did not answer.</div>';
    if (address === latest) trial.innerHTML = html; // Otherwise the user has typed on.
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(tryOut, TYPING_PAUSE_MS);
  });
})();
