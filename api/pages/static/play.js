// Letter keys, steps without a page load, and care against slips. Playing works without any of it,
// and the service refuses a second reply to a step whatever happens here.
"use strict";

const DOUBLE_CLICK_MS = 400;
const PATIENCE_MS = 30_000;
let sending = false;
let lastClick = -Infinity;

const replyForm = () => document.querySelector("form#reply");
const placeOf = (form) => `${form.action} ${form.elements.position.value} ${form.elements.step.value}`;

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
  } finally {
    sending = false;
    form.removeAttribute("aria-busy");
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

// A key that is held down, or the second half of a double click, would answer the next step unseen.
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const buttons = [...document.querySelectorAll("#reply [aria-keyshortcuts]")];
  const button = buttons.find((each) => each.getAttribute("aria-keyshortcuts") === event.key.toUpperCase());
  if (button) event.preventDefault();
  button?.form.requestSubmit(button);
});
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.copy) copy(button);
  if (button && button.form === replyForm() && event.detail > 1 && event.timeStamp - lastClick < DOUBLE_CLICK_MS) {
    event.preventDefault();
  }
  lastClick = event.timeStamp;
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "typed") sessionStorage.setItem("draft", JSON.stringify({ place: placeOf(target.form), text: target.value }));
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
restoreDraft();
showLastReply();
