// Smooths the pages. Every one of them works without it.
//
//   form[data-live]       is sent in the background, and the page changes in place
//   [data-refresh="N"]    has the page fetched again every N seconds, while nobody is typing
//   [data-fill]           a link or form, is replaced by the element with its id on the page it leads to
//   [data-copy="ID"]      copies that element's text

/** How long after the last touch or key a refresh may move things. */
const QUIET_MS = 3000;

/** Counts the forms that were sent, so that a slow refresh cannot undo a newer change. */
let sent = 0;
let timer = 0;
let lastTouched = 0;
/** The page's content as the server last gave it. */
let served = content(document).innerHTML;
/**
 * What was fetched to fill the page, by request, since asking a language model again has a price.
 * @type {Map<string, Promise<{response: Response, page: Document} | null>>}
 */
const fillings = new Map();

/**
 * @param {Document} page
 * @returns {HTMLElement}
 */
function content(page) {
  return page.querySelector("main") ?? page.body;
}

/**
 * @param {string} address
 * @param {RequestInit} [request]
 * @returns {Promise<{response: Response, page: Document}>}
 */
async function load(address, request = {}) {
  const response = await fetch(address, { ...request, headers: { Accept: "text/html" } });
  return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

/** @returns {(HTMLInputElement | HTMLTextAreaElement)[]} The fields that hold unsent words. */
function drafts() {
  return [...document.querySelectorAll("input"), ...document.querySelectorAll("textarea")].filter(
    (field) => field.type !== "checkbox" && field.value !== field.defaultValue,
  );
}

/**
 * Shows another page's content, keeping what was open, focused or half typed.
 * @param {Document} page
 * @param {HTMLFormElement} [from] The form that was sent, whose fields are done with.
 */
function show(page, from) {
  const focused = document.activeElement?.id;
  const open = [...document.querySelectorAll("details[open][id]")].map((details) => details.id);
  const unsent = drafts().filter((field) => field.id && field.form !== from);
  served = content(page).innerHTML;
  content(document).replaceChildren(...content(page).childNodes);
  document.title = page.title;
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  for (const field of unsent) document.getElementById(field.id)?.replaceWith(field);
  const announced = from && document.querySelector("main [role=status]");
  const next = document.getElementById(focused ?? "") ?? announced ?? (from && content(document));
  if (next instanceof HTMLElement) {
    if (next.tabIndex < 0) next.tabIndex = -1;
    next.focus({ preventScroll: true });
  }
  enhance();
}

/** @param {string} problem */
function complain(problem) {
  document.querySelector(".toast")?.remove();
  const toast = Object.assign(document.createElement("p"), {
    className: "toast bad",
    role: "alert",
  });
  toast.append(problem);
  content(document).append(toast);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
function fields(form, button) {
  const body = new URLSearchParams();
  new FormData(form, button).forEach((value, name) => body.append(name, String(value)));
  return body;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function send(form, button) {
  const body = fields(form, button);
  sent += 1;
  form.ariaBusy = "true";
  try {
    // A field called "action" hides the form's own property.
    const { response, page } = await load(form.getAttribute("action") ?? "", {
      method: "POST",
      body,
    });
    if (response.ok) {
      if (response.redirected) history.replaceState(null, "", response.url);
      show(page, form);
    } else if (response.status === 401) {
      complain("You are signed out, so nothing was saved. Reload the page to sign in.");
    } else {
      complain(
        page.querySelector("[role=alert]")?.textContent ?? `Refused with ${response.status}.`,
      );
    }
  } catch {
    complain("The server did not answer, so this may not have been saved.");
  } finally {
    form.ariaBusy = null;
  }
}

/** @returns {boolean} Whether changing the page now would get in somebody's way. */
function isInUse() {
  const choices = [...document.querySelectorAll("select")].flatMap((list) => [...list.options]);
  return (
    Date.now() - lastTouched < QUIET_MS ||
    document.getSelection()?.isCollapsed === false ||
    document.querySelector("[aria-busy], select:focus") !== null ||
    drafts().some((field) => !field.id) ||
    choices.some((option) => option.index > 0 && option.selected !== option.defaultSelected)
  );
}

async function refresh() {
  const before = sent;
  const loaded = document.hidden ? null : await load(location.href).catch(() => null);
  const isNews = loaded?.response.ok && content(loaded.page).innerHTML !== served;
  if (isNews && sent === before && !isInUse()) show(loaded.page);
  else scheduleRefresh();
}

function scheduleRefresh() {
  clearTimeout(timer);
  const seconds = document.querySelector("[data-refresh]")?.getAttribute("data-refresh");
  if (seconds) timer = setTimeout(refresh, Number(seconds) * 1000);
}

/** @param {Element} slot */
async function fill(slot) {
  const address = slot.getAttribute("href") ?? slot.getAttribute("action") ?? "";
  const body = slot instanceof HTMLFormElement ? fields(slot, null) : null;
  const key = `${address} ${body}`;
  if (!fillings.has(key)) {
    fillings.set(
      key,
      load(address, body ? { method: "POST", body } : {}).catch(() => null),
    );
  }
  const note = Object.assign(document.createElement("p"), { className: "muted" });
  note.append("Waiting for the language model…");
  slot.replaceWith(note);
  const loaded = await fillings.get(key);
  const filling = loaded?.page.getElementById(slot.id);
  if (filling) {
    note.replaceWith(filling.cloneNode(true));
  } else {
    fillings.delete(key);
    note.textContent = loaded?.page.querySelector("[role=alert]")?.textContent ?? "No answer came.";
    note.after(slot);
  }
}

/** @param {HTMLElement} button */
function offerCopy(button) {
  // Only a secure page has a clipboard.
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    const text = document.getElementById(button.dataset.copy ?? "")?.textContent ?? "";
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  });
}

function enhance() {
  document.querySelectorAll("[data-fill]").forEach(fill);
  for (const button of document.querySelectorAll("button")) {
    if (button.dataset.copy) offerCopy(button);
  }
  scheduleRefresh();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || !("live" in form.dataset)) return;
  if (event.submitter?.hasAttribute("formaction")) return;
  event.preventDefault();
  if (!form.ariaBusy) send(form, event.submitter);
});

// The advice moves after one click, so the second of a double click would land on another action.
document.addEventListener("click", (event) => {
  const isOutcome = event.target instanceof Element && event.target.closest(".outcomes");
  if (isOutcome && event.detail > 1) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const isShortcut = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (isShortcut && event.target instanceof HTMLTextAreaElement) event.target.form?.requestSubmit();
});

for (const kind of ["keydown", "pointerdown", "pointermove"]) {
  document.addEventListener(kind, () => (lastTouched = Date.now()));
}

enhance();
