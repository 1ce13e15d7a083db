// Draws the preview beside a channel's form again as its selection is typed.
"use strict";
(() => {
  const TYPING_PAUSE_MS = 350;
  const form = document.getElementById("channel-form");
  let timer, asking;

  async function redraw() {
    asking?.abort(); // An answer to older text must not arrive after the newer one.
    const { signal } = (asking = new AbortController());
    const query = new URLSearchParams({ where: form.elements.where.value, public: form.elements.public.checked ? "on" : "" });
    const page = await fetch(`${form.dataset.preview}?${query}`, { signal }).then((answer) => answer.text()).catch(() => "");
    if (signal.aborted) return;
    const shown = document.getElementById("channel-preview");
    const fresh = new DOMParser().parseFromString(page, "text/html").getElementById(shown.id);
    if (fresh) shown.replaceWith(fresh);
    else shown.replaceChildren(Object.assign(document.createElement("article"), { textContent: "The preview could not be loaded." }));
  }

  form.addEventListener("input", ({ target }) => {
    if (!["where", "public"].includes(target.name)) return;
    clearTimeout(timer);
    timer = setTimeout(redraw, TYPING_PAUSE_MS);
  });
})();
