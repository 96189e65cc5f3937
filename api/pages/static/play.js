// Letter keys, steps without a page load, and care against slips. Playing works without any of it,
// and the service refuses a second reply to a step whatever happens here.
"use strict";

const SETTLE_MS = 500;
const PATIENCE_MS = 30_000;
let sending = false;
// What gave the last reply, a letter or the pointer. It rests until the next step has been in sight a moment.
let resting = null;
let restTimer;
let held = null; // a key's own repeat may begin after the rest has ended

const replyForm = () => document.querySelector("form#reply");
const placeOf = (form) => `${form.action} ${form.elements.position.value} ${form.elements.step.value}`;

const POINTER = "pointer";
const letterOf = (button) => button.getAttribute("aria-keyshortcuts");

function rest(control) {
  resting = control;
  clearTimeout(restTimer);
  if (control) restTimer = setTimeout(() => sending || rest(null), SETTLE_MS);
  for (const button of document.querySelectorAll("#reply button")) {
    button.ariaDisabled = control && (control === POINTER || control === letterOf(button)) ? "true" : null;
  }
}

async function send(form, button) {
  sending = true;
  form.setAttribute("aria-busy", "true");
  try {
    const body = new URLSearchParams(new FormData(form, button));
    const response = await fetch(form.action, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.status >= 500) throw new Error(response.statusText);
    show(new DOMParser().parseFromString(await response.text(), "text/html"), form.elements.position.value);
  } catch {
    form.querySelector(".unsent").hidden = false;
    resting = null; // the step on show is still the one that was seen
  } finally {
    sending = false;
    form.removeAttribute("aria-busy");
    rest(resting);
  }
}

function show(page, earlierPosition) {
  const main = page.querySelector("main");
  if (!main) throw new Error("The answer is no page.");
  document.querySelector("main").replaceWith(main);
  document.title = page.title;
  const form = replyForm();
  const sameTrial = form?.elements.position.value === earlierPosition;
  if (!sameTrial || main.querySelector(".board, [role=status]")) scrollTo(0, 0);
  else showLastReply();
  (main.querySelector("#typed") ?? (sameTrial ? form : main)).focus({ preventScroll: true });
}

// A probe asks about the last reply, which the buttons must not cover.
function showLastReply() {
  if (document.querySelector(".own-reply")) document.querySelector(".finish").scrollIntoView({ block: "nearest" });
}

function restoreDraft() {
  const typed = document.querySelector("#typed");
  const draft = typed && JSON.parse(sessionStorage.getItem("draft"));
  if (draft && draft.place === placeOf(typed.form) && !typed.value) typed.value = draft.text;
}

async function copy(button) {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // The clipboard's own interface is there only over HTTPS and on localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = "Copied";
}

document.addEventListener("submit", (event) => {
  if (event.target !== replyForm()) return;
  event.preventDefault();
  if (!sending) send(event.target, event.submitter);
});

// A key that is held or pressed twice, or the second half of a double click or tap, would answer the next
// step unseen. Each such slip begins the rest again, so drumming gets no further.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !event.key) return;
  const letter = event.key.toUpperCase();
  const button = [...document.querySelectorAll("#reply button")].find((each) => letterOf(each) === letter);
  const slip = letter === resting || (event.repeat && letter === held);
  held = slip || button ? letter : null;
  if (!held) return;
  event.preventDefault();
  if (slip) {
    rest(letter);
  } else if (!sending && !event.repeat) {
    rest(letter);
    button.form.requestSubmit(button);
  }
});
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.copy) copy(button);
  if (!event.detail) return; // Enter or the space bar
  if (resting === POINTER && event.target.closest("#reply button, main a")) {
    event.preventDefault();
    rest(POINTER);
  } else if (button?.matches("#reply button")) {
    rest(POINTER);
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "typed") sessionStorage.setItem("draft", JSON.stringify({ place: placeOf(target.form), text: target.value }));
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
restoreDraft();
showLastReply();
if (replyForm()) rest(POINTER); // a double click on Start or Continue may end here
