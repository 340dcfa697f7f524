// Keeps the parts of a page that have `data-live` fresh, and makes forms and samples handier.
// Every page works without it.
"use strict";

/** How many milliseconds pass between two asks for news. */
const PAUSES = { waiting: 700, idle: 4000 };

/** The server's clock less this machine's. */
const skew = Number(document.body.dataset.now) - Date.now();
/** By id, each live part as the server last sent it. @type {Map<string, string>} */
const served = new Map();
/** Tells a screen reader of a verdict. */
const speaker = Object.assign(document.createElement("p"), { className: "unseen", role: "status" });
let isRefreshing = false;
let nextRefresh = 0;

/** @param {ParentNode} root @param {string} selector */
function all(root, selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/** @param {string} html */
function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/** The clock's own text changes at every request. @param {HTMLElement} part */
function fingerprint(part) {
  return part.outerHTML.replace(/(data-until="\d+">)[^<]*/, "$1");
}

/** @param {HTMLElement} root */
function enhance(root) {
  for (const element of all(root, "[data-style]")) {
    element.style.cssText = element.dataset.style ?? "";
  }
  for (const time of all(root, "time[data-local]")) {
    const moment = new Date(time.getAttribute("datetime") ?? "");
    time.title = time.textContent ?? "";
    time.textContent = moment.toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
  }
  for (const sample of all(root, ".sample > div")) {
    const button = Object.assign(document.createElement("button"), { className: "quiet", textContent: "Copy" });
    button.ariaLabel = `Copy ${sample.firstElementChild?.textContent}`;
    button.addEventListener("click", () => copy(all(sample, "pre")[0], button));
    sample.firstElementChild?.append(button);
  }
}

/** Without HTTPS there is no clipboard API. @param {HTMLElement} text @param {HTMLElement} button */
async function copy(text, button) {
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text.textContent ?? "");
  } catch {
    getSelection()?.selectAllChildren(text);
    isCopied = document.execCommand("copy");
  }
  button.textContent = isCopied ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

function tick() {
  for (const clock of all(document, "[data-until]")) {
    const seconds = Math.max(0, Math.ceil((Number(clock.dataset.until) - Date.now() - skew) / 1000));
    const days = seconds >= 86400 ? `${Math.floor(seconds / 86400)} d ` : "";
    const [minute, second] = [Math.floor(seconds / 60) % 60, seconds % 60].map((it) => String(it).padStart(2, "0"));
    clock.textContent = `${days}${Math.floor(seconds / 3600) % 24}:${minute}:${second}`;
    // The start and the end are worth knowing of at once.
    if (seconds === 0) nextRefresh = Math.min(nextRefresh, Date.now() + Math.random() * 1000);
  }
  if (Date.now() >= nextRefresh && !document.hidden) refresh();
}

/** @param {HTMLElement} part */
function holdsTyping(part) {
  const fields = /** @type {HTMLInputElement[]} */ (all(part, "textarea, input:not([type=hidden])"));
  return fields.some((field) => field.value !== field.defaultValue) || all(part, "[aria-busy]").length > 0;
}

/** Keeps the focus, the scroll and what was unfolded. @param {HTMLElement} old @param {HTMLElement} fresh */
function replace(old, fresh) {
  const focusable = "a, button, summary, input, select, textarea, [tabindex]";
  /** @param {Element | null} element */
  const describe = (element) => [element?.tagName, element?.getAttribute("href"), element?.id || element?.textContent].join();
  const focused = old.contains(document.activeElement) && describe(document.activeElement);
  const unfolded = all(old, "details[open] > summary").map(describe);
  const scrolls = all(old, ".scroll").map((box) => box.scrollLeft);
  const [before, after] = [old, fresh].map((part) => all(part, "[data-spoken]")[0]?.textContent);
  served.set(fresh.id, fingerprint(fresh));
  old.replaceWith(fresh);
  enhance(fresh);
  for (const summary of all(fresh, "summary")) {
    if (unfolded.includes(describe(summary))) summary.parentElement?.setAttribute("open", "");
  }
  all(fresh, ".scroll").forEach((box, at) => (box.scrollLeft = scrolls[at] ?? 0));
  // Of several alike, such as each team's button, none is safe to choose.
  const alike = all(fresh, focusable).filter((element) => describe(element) === focused);
  if (alike.length === 1) alike[0].focus({ preventScroll: true });
  if (after && after !== before) speaker.textContent = after;
}

/** @param {Document} page */
function takeOver(page) {
  let isWhole = true;
  for (const old of all(document, "[data-live]")) {
    const fresh = page.getElementById(old.id);
    if (!fresh || fingerprint(fresh) === served.get(old.id)) continue;
    if (holdsTyping(old)) isWhole = false;
    else replace(old, fresh);
  }
  document.title = page.title;
  document.body.toggleAttribute("data-waiting", "waiting" in page.body.dataset);
  if (isWhole) document.body.dataset.pulse = page.body.dataset.pulse;
}

/** @param {string} address */
function get(address) {
  return fetch(address, { signal: AbortSignal.timeout(15000) });
}

async function refresh() {
  const { pulse, scoreboard } = document.body.dataset;
  if (isRefreshing || !pulse) return;
  isRefreshing = true;
  let isOffline = false;
  try {
    const answer = await get(scoreboard ? `/pulse?view=${scoreboard}` : "/pulse");
    if (answer.status >= 500) throw new Error(answer.statusText);
    if ((await answer.text()) !== pulse) {
      const page = await get(location.href);
      if (page.status >= 500) throw new Error(page.statusText);
      // The reader was signed out, or may no longer see this page.
      if (!page.ok || page.redirected) {
        if (!holdsTyping(document.body)) location.reload();
      } else takeOver(parse(await page.text()));
    }
  } catch {
    isOffline = true;
  }
  all(document, "#offline")[0].hidden = !isOffline;
  isRefreshing = false;
  plan();
}

function plan() {
  const pause = "waiting" in document.body.dataset ? PAUSES.waiting : PAUSES.idle;
  nextRefresh = Date.now() + pause * (0.75 + Math.random() / 2);
}

/** Shows a refusal beside the form, so that nothing typed is lost. @param {HTMLFormElement} form @param {HTMLElement | null} button */
async function send(form, button) {
  const body = new FormData(form, button);
  form.ariaBusy = "true";
  all(document, "#error").forEach((error) => error.remove());
  let error = null;
  try {
    const answer = await fetch(form.getAttribute("action") ?? "", { method: "POST", body });
    if (answer.ok) {
      form.reset();
      location.assign(answer.url);
    } else error = parse(await answer.text()).getElementById("error") ?? `The server answered ${answer.status}.`;
  } catch {
    error = "The server did not answer. See whether this arrived before you send it again.";
  }
  form.ariaBusy = null;
  if (typeof error === "string") {
    const look = { id: "error", className: "notice bad", role: "alert", textContent: error };
    error = Object.assign(document.createElement("p"), look);
  }
  if (error) form.appendChild(error).scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const question = event.submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
  if (!form.hasAttribute("data-inline")) return;
  event.preventDefault();
  send(form, event.submitter);
});

// A chosen file tells its language.
document.addEventListener("change", (event) => {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const menu = input.form?.querySelector("select[name=language]");
  const extension = input.files?.[0]?.name.split(".").pop()?.toLowerCase();
  if (!(menu instanceof HTMLSelectElement) || !extension) return;
  const fitting = [...menu.options].filter((option) => option.dataset.extensions?.split(" ").includes(extension));
  if (!fitting.includes(menu.selectedOptions[0])) menu.value = fitting[0]?.value ?? "";
});

document.addEventListener("visibilitychange", () => (nextRefresh = 0));
all(document, "[data-print]").forEach((button) => button.addEventListener("click", () => print()));
all(document, "[data-live]").forEach((part) => served.set(part.id, fingerprint(part)));
document.body.append(speaker);
enhance(document.body);
plan();
setInterval(tick, 250);
