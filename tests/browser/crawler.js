// Loading a page costs the browser half a second, and the crawler makes hundreds of requests. So each kind of
// page is loaded once. After that a form is sent with fetch, and its answer is put in place but not painted.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  // Values for the fields whose own example will not do, or that a form needs without saying so.
  const EXAMPLES = { actor: "echo", concurrency: "2", cron: "0 9 1 1 *", name: "trial", other: "Smith" };
  const PASSWORD = "a long enough password";
  let answer = null;

  const posting = (selector) => all(selector).filter(({ type, form }) => type === "submit" && form?.method === "post");
  // A button is known by the form that it sends and where that goes, so one row stands for a whole list.
  const nameOf = (button) =>
    `${button.form.getAttribute("id") ?? ""} ${button.getAttribute("formaction")?.split("?")[0] ?? button.name}`;

  // The address of a form that only reads, such as a list's filters, with every control in use.
  function filledAddress(form) {
    const controls = [...form.elements].filter(({ name }) => name);
    const example = (field) => (field.type === "date" ? "2026-01-31" : field.value || field.placeholder);
    const values = controls.map((field) => [field.name, field.options ? [...field.options].at(-1).value : example(field)]);
    return `${location.origin}${location.pathname}?${new URLSearchParams(values)}`;
  }

  function describe(status, url, isAnswerToForm) {
    const [main] = posting("#content form button:is(.jm-primary, [type=submit])");
    const links = [...document.links].map((link) => link.href).concat(all("#content form[method=get]").map(filledAddress));
    return {
      status,
      url,
      links: links.filter((to) => to.startsWith(`${origin}/admin/`)),
      buttons: posting("#main button").map(nameOf),
      mainButton: main && nameOf(main),
      asksForMore: Boolean(isAnswerToForm && main && status === 200),
      errors: all("#content :is(.errors, .errornote)").map((box) => box.textContent.replace(/\s+/g, " ").slice(-300)),
    };
  }

  async function open(address, options) {
    document.documentElement.style.display = "none";
    const response = await fetch(address, options);
    const main = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("main");
    // A download or an error's page has no frame, and offers nothing more.
    document.getElementById("main").replaceWith(main ?? Object.assign(document.createElement("div"), { id: "main" }));
    history.replaceState(null, "", response.url);
    return describe(response.status, response.url, options && !response.redirected);
  }

  function chooseFile(input) {
    const files = new DataTransfer();
    files.items.add(new File(["{}"], "trial.json"));
    input.files = files.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }

  window.crawler = {
    open,

    // Whatever a script handles without the server: the Copy buttons, and choosing a file.
    tryScripts(status) {
      all("#content button[type=button]").forEach((button) => button.click());
      all("input[type=file]").forEach(chooseFile);
      return describe(status, location.href);
    },

    press(name) {
      const button = posting("#main button").find((each) => nameOf(each) === name);
      if (!button) throw new Error(`${location.href} no longer has the button "${name}".`);
      if (name.startsWith("bulk ")) document.querySelector(".jm-tick-all").click();
      answer = null;
      button.form.noValidate = true;
      button.click();
      if (!answer) throw new Error(`The button "${name}" of ${location.href} sent nothing.`);
      return answer;
    },

    // An address always gets the test's own server, and never the example that its field shows.
    fill(address) {
      all("input[type=file][required]").forEach(chooseFile);
      for (const field of all("#content :is(input, select, textarea):not([type=file], [type=checkbox], [type=hidden])")) {
        if (field.value) continue;
        if (field.type === "password") field.value = PASSWORD;
        else if (field.name in EXAMPLES) field.value = EXAMPLES[field.name];
        else if (/url|address/.test(field.name)) field.value = address;
        else if (!field.required) continue;
        else if (field.options) field.selectedIndex = field.options.length - 1;
        else field.value = field.placeholder.includes("://") ? address : field.placeholder || "trial";
      }
    },
  };

  // This listens on the window, so it runs after the dashboard's own handlers.
  addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    event.preventDefault();
    const address = submitter.getAttribute("formaction") ?? (form.getAttribute("action") || location.href);
    answer = open(address, { method: "POST", body: new FormData(form, submitter) });
  });

  // A hidden page does not refresh itself, which would replace a button before it is pressed.
  Object.defineProperty(document, "hidden", { value: true });
})();
