"use strict";
(() => {
  const find = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  let mayChange = false;
  let view = "check";

  function tell(message, { isProblem = false, progress } = {}) {
    Object.assign(find("#status"), { hidden: !message, className: isProblem ? "warning" : "notice" });
    find("#message").textContent = message;
    const bar = find("progress");
    bar.hidden = progress === undefined;
    if (progress < 1) bar.value = progress;
    else bar.removeAttribute("value");
  }

  function show(name) {
    for (const panel of all(".view, #result")) panel.hidden = panel.id !== name;
    for (const tab of all("nav button")) tab.setAttribute("aria-current", tab.dataset.view === view);
    find("nav").hidden = name === "sign-in";
    tell("");
  }

  // XMLHttpRequest, because fetch cannot tell how much of an upload has gone.
  function call(method, path, { body, doing } = {}) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open(method, `v1/${path}`);
      request.setRequestHeader("Authorization", `Bearer ${sessionStorage.token}`);
      if (doing) {
        request.upload.onprogress = ({ loaded, total }) =>
          tell(loaded < total ? "Sending…" : doing, { progress: loaded / total });
      }
      request.onerror = () => reject(new Error("The server did not answer, or the files are too large for it."));
      request.onload = () => {
        if (request.status < 300) return resolve(request.responseText);
        if (request.status === 401) show("sign-in");
        const isJson = request.getResponseHeader("Content-Type")?.includes("json");
        reject(new Error(isJson ? JSON.parse(request.responseText).error : request.statusText));
      };
      request.send(body);
    });
  }

  const attempt = async (work) => {
    try {
      await work();
    } catch (error) {
      tell(error.message.replace(/^./, (first) => first.toUpperCase()), { isProblem: true });
    }
  };

  async function refresh() {
    const stats = JSON.parse(await call("GET", "stats"));
    mayChange = stats.may_change;
    find("#holdings").textContent = counted(stats.documents, "source");
    for (const part of all("[data-changes]")) part.hidden = !mayChange;
  }

  // Files go in the body, and every other field that was filled in goes in the address.
  function requestOf(form) {
    const body = new FormData();
    const query = new URLSearchParams();
    for (const [name, value] of new FormData(form)) {
      if (value instanceof File) {
        if (value.name) body.append(name, value);
      } else if (name === "text") {
        if (value.trim()) body.append("document", new Blob([value]), "Pasted text.txt");
      } else if (value && name !== "keep") query.append(name, value);
    }
    if (!body.has("document")) throw new Error("Choose a file first.");
    return { body, query };
  }

  async function report(path, { body, query }) {
    const doing = `Checking ${counted(body.getAll("document").length, "file")}…`;
    const page = await call("POST", `${path}?format=html&${query}`, { body, doing });
    show("result");
    // A new frame, so that the last report is never on show under this one's name.
    find("iframe").replaceWith(Object.assign(find("iframe").cloneNode(), { srcdoc: page }));
    URL.revokeObjectURL(find("#download").href);
    find("#download").href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  }

  async function add({ body, query }) {
    const done = JSON.parse(await call("POST", `documents?${query}`, { body, doing: "Adding…" }));
    await refresh();
    const failures = done.failed.map(({ document, error }) => `\n${document}: ${error}`);
    const counts = `Added ${done.added}, revised ${done.revised}, unchanged ${done.unchanged}.`;
    tell(counts + failures.join("") + done.warnings.map((w) => `\n${w}`).join(""), {
      isProblem: failures.length + done.warnings.length > 0,
    });
  }

  let listings = 0;
  async function list(after) {
    const query = new URLSearchParams({ contains: find("#filter").value, ...(after && { after }) });
    const listing = ++listings;
    const page = JSON.parse(await call("GET", `documents?${query}`));
    if (listing !== listings) return;
    if (!after) find("#list").replaceChildren();
    find("#list").append(...page.documents.map(row));
    Object.assign(find("#more"), { hidden: !page.next, onclick: () => attempt(() => list(page.next)) });
  }

  function row(source) {
    const path = `documents/${encodeURIComponent(source.id)}`;
    const button = (textContent, work) => element("button", { textContent, onclick: () => attempt(work) });
    const read = button("Read", async () => {
      find(".source-text").textContent = JSON.parse(await call("GET", path)).text;
      find("dialog h2").textContent = source.id;
      find("dialog").showModal();
    });
    const remove = button("Remove", async () => {
      if (!confirm(`Remove ${source.id} and all its revisions? This cannot be undone.`)) return;
      await call("DELETE", path);
      await Promise.all([refresh(), list()]);
      tell(`Removed ${source.id}.`);
    });
    const facts = Object.entries(source.metadata).map(([name, value]) => `${name}: ${value}`);
    if (source.revision > 1) facts.unshift(`revision ${source.revision}`);
    const cell = (...children) => element("td", {}, ...children);
    return element("tr", {},
      cell(element("bdi", {}, source.id), element("small", {}, [...facts, ...source.problems].join(" · "))),
      cell(source.words.toLocaleString("en")),
      cell(source.ingested.slice(0, 10)),
      cell(...(mayChange ? [read, " ", remove] : [])));
  }

  const submissions = {
    "sign-in": async (form) => {
      sessionStorage.token = form.elements.token.value.trim();
      await start();
    },
    check: async (form) => {
      const request = requestOf(form);
      await report("query", request);
      if (!form.elements.keep.checked) return;
      request.body.delete("template");
      const query = new URLSearchParams([...request.query].filter(([name]) => ["author", "date"].includes(name)));
      form.elements.keep.checked = false;
      await add({ body: request.body, query });
    },
    cohort: (form) => report("cohort", requestOf(form)),
    add: async (form) => {
      await add(requestOf(form));
      form.reset();
      await list();
    },
  };
  for (const [id, submit] of Object.entries(submissions)) {
    find(`#${id}`).addEventListener("submit", async (event) => {
      event.preventDefault();
      const button = event.target.querySelector(".primary");
      button.disabled = true;
      await attempt(() => submit(event.target));
      button.disabled = false;
    });
  }

  // A file that is dropped anywhere goes to the form on show; the browser would open it instead.
  const dropZone = () => all(".drop").find((zone) => zone.offsetParent);
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files") || event.target.name === "template") return;
      event.preventDefault();
      dropZone()?.classList.toggle("over", kind === "dragover");
      if (kind === "drop" && dropZone()) dropZone().querySelector("input").files = event.dataTransfer.files;
    });
  }
  for (const tab of all("nav button")) {
    tab.onclick = () => {
      show((view = tab.dataset.view));
      attempt(() => Promise.all([refresh(), view === "sources" && list()]));
    };
  }
  find("#back").onclick = () => show(view);
  find("#filter").oninput = () => attempt(() => list());

  async function start() {
    // The token comes after the #, which browsers send to no server, and leaves the address at once.
    const linked = new URLSearchParams(location.hash.slice(1)).get("token");
    if (linked) sessionStorage.token = linked;
    history.replaceState(null, "", location.pathname);
    if (!sessionStorage.token) return show("sign-in");
    await refresh();
    show(view);
  }
  window.addEventListener("hashchange", () => attempt(start));
  attempt(start);
})();
