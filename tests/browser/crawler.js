// Loading a page costs the browser half a second, and the crawler makes hundreds of requests. So each kind of
// page is loaded once, and after that a form is sent with fetch and its answer is drawn in place.
window.crawler = {
  async open(address, options) {
    const answer = await fetch(address, options);
    const text = await answer.text();
    const main = new DOMParser().parseFromString(text, "text/html").getElementById("main");
    if (main) {
      document.getElementById("main").replaceWith(main);
      history.replaceState(null, "", answer.url);
    }
    return { status: answer.status, url: answer.url, asksForMore: Boolean(main) && !answer.redirected };
  },

  // A button is known by the form that it sends and where that goes, so one row stands for a whole list.
  buttons: () =>
    [...document.querySelectorAll("#main button")].map((button) => {
      if (button.dataset.copy) return "copy";
      if (button.type !== "submit" || button.form?.method !== "post") return null;
      return `${button.form.getAttribute("id") ?? ""} ${button.getAttribute("formaction")?.split("?")[0] ?? button.name}`;
    }),

  errors: () => [...document.querySelectorAll("#content :is(.errors, .errornote)")].map((box) => box.innerText),

  links: () => [...document.links].map((link) => link.href).filter((to) => to.startsWith(`${origin}/admin/`)),

  // An address always gets the test's own server, and never the example that its field shows.
  fillRequired(address) {
    for (const field of document.querySelectorAll("#content [required]:not([type=file], [type=checkbox])")) {
      if (field.value) continue;
      if (field.options) field.selectedIndex = field.options.length - 1;
      else if (/url|address/.test(field.name) || field.placeholder.includes("://")) field.value = address;
      else field.value = field.type === "password" ? "a long enough password" : field.placeholder || "trial";
    }
  },
};

// These listen on the window, so they run after the dashboard's own handlers.
addEventListener("click", ({ target }) => target.closest("button")?.form?.setAttribute("novalidate", ""));
addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  event.preventDefault();
  const address = submitter.getAttribute("formaction") ?? (form.getAttribute("action") || location.href);
  crawler.answer = crawler.open(address, { method: "POST", body: new FormData(form, submitter) });
});

// A hidden page does not refresh itself, which would replace a button under the pointer.
Object.defineProperty(document, "hidden", { value: true });
