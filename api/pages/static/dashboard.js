// What the pages add to plain HTML. Every link and form works without it.
"use strict";

const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function enhance() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    time.title = time.dateTime;
    time.textContent = localTime.format(new Date(time.dateTime));
  }
  for (const control of document.querySelectorAll("[data-needs-script]")) control.hidden = false;
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("htmx:after:swap", enhance);
enhance();
