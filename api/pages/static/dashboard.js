// What the pages add to plain HTML. Every link and form works without it.

const DOUBLE_CLICK_MS = 700;
const RESEND_MS = 5000;
let restored = false; // till then nothing is disabled, or Back would leave it empty
const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

function enhance() {
  for (const time of document.querySelectorAll("time[datetime]")) time.title = localTime.format(new Date(time.dateTime));
  for (const control of document.querySelectorAll("[data-needs-script]")) control.hidden = false;
  showOptionsOfSuite();
}

// A disabled field is not sent, so another suite's options cannot get a job refused.
function showOptionsOfSuite() {
  const chosen = document.querySelector("#job-form [name=suite]:checked, [data-suite]:checked");
  const suite = chosen?.dataset.suite ?? chosen?.value;
  for (const group of document.querySelectorAll("[data-suites]")) {
    group.hidden = !group.dataset.suites.split(" ").includes(suite);
    group.disabled = group.hidden && restored;
  }
}

// After Back the browser puts back what was typed and chosen, and tells no one.
function showRestored() {
  restored = true;
  showOptionsOfSuite();
  if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
  for (const control of document.querySelectorAll("details :is(input, textarea, option)")) {
    const ticked = control.checked !== control.defaultChecked;
    const changed = control.matches("option") ? control.selected && !control.defaultSelected && control.index : control.value !== control.defaultValue;
    if (ticked || changed) control.closest("details").open = true;
  }
  document.getElementById("job-form")?.dispatchEvent(new Event("input"));
}

function addModels(button) {
  const field = button.form.elements.models;
  const lines = [...field.value.split("\n"), ...button.dataset.addModels.split(" ")];
  field.value = [...new Set(lines.map((line) => line.trim()).filter(Boolean))].join("\n");
  field.focus();
  field.scrollTop = field.scrollHeight;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function offerLabels(jobs) {
  const labels = jobs.form.elements[jobs.dataset.labelsIn];
  const options = JSON.parse(jobs.selectedOptions[0].dataset.labels).map((label) => new Option(label, label));
  labels.replaceChildren(labels.options[0], ...options);
}

document.addEventListener("click", (event) => {
  if (event.target.dataset.addModels) addModels(event.target);
});

document.addEventListener("change", (event) => {
  if (event.target.dataset.labelsIn) offerLabels(event.target);
  showOptionsOfSuite();
});

// The second half of a double click can land on the next page, where Resume stands in the place of Pause.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && performance.now() < DOUBLE_CLICK_MS && event.target.closest("a, button")) event.preventDefault();
});

// On the window, so that a page's own script comes first. The service acts once whatever happens here.
addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (event.defaultPrevented || form.method !== "post" || !button) return;
  if (button.ariaDisabled || (button.dataset.confirm && !confirm(button.dataset.confirm))) return event.preventDefault();
  button.ariaDisabled = "true";
  setTimeout(() => (button.ariaDisabled = null), RESEND_MS); // the user may have stopped the page
});

// On a page that Back brings out of memory, pressing a button again is meant.
addEventListener("pageshow", ({ persisted }) => {
  setTimeout(showRestored);
  if (!persisted) return;
  for (const button of document.querySelectorAll("button[aria-disabled]")) button.ariaDisabled = null;
  for (const token of document.querySelectorAll("[name=once]")) token.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
});

document.addEventListener("input", ({ target }) => {
  document.getElementById(target.getAttribute("aria-errormessage"))?.remove();
  target.ariaInvalid = null;
});

// A live page that has stopped updating must say so.
document.addEventListener("htmx:finally:request", ({ target, detail }) => {
  if (!target.matches?.("[hx-trigger*=every]")) return;
  document.getElementById("offline").hidden = detail.ctx.response?.status < 400;
});

// htmx shows nothing that comes with an error's status, such as a file that is too large.
document.addEventListener("htmx:finally:request", ({ target, detail: { ctx } }) => {
  if (!target.closest?.("form") || !(ctx.response?.status > 401)) return;
  const isJson = ctx.response.headers.get("content-type")?.includes("json");
  const said = isJson ? JSON.parse(ctx.text).detail : new DOMParser().parseFromString(ctx.text, "text/html").querySelector("[role=alert]")?.textContent;
  const notice = Object.assign(document.createElement("p"), { className: "notice bad failed", role: "alert", textContent: said ?? "The service did not answer. Try again." });
  ctx.target.querySelector(".failed")?.remove();
  ctx.target.prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
});

// An answer that the service could not keep, as when it is busy. Back and reload then lead to the form.
if ("posted" in document.body.dataset && !new URL(location).searchParams.has("answer") && document.referrer.startsWith(`${location.origin}/`)) history.replaceState(null, "", document.referrer);

document.addEventListener("htmx:after:swap", enhance);
enhance();
