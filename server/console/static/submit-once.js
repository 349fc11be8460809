// Makes every POST form safe to send twice. The server executes each request id once (idempotency.go). This script
// renews the ids, and drops the second click of a double click, which may land on a button that has replaced the first.
"use strict";

const requestIDField = "request-id";
// doubleClickInterval is in milliseconds. It covers keys and touch screens, which event.detail does not count.
const doubleClickInterval = 500;
const requestIDs = new WeakMap();

// removeRequestIDFields drops the server's ids, which differ on each load, so that an unchanged form compares equal.
function removeRequestIDFields(root) {
  for (const field of root.querySelectorAll(`input[name="${requestIDField}"]`)) field.remove();
}

// renewRequestID makes the next submission of form a new request. Call it once the last one has been answered.
function renewRequestID(form) {
  const words = [...crypto.getRandomValues(new Uint32Array(5))];
  requestIDs.set(form, words.map((n) => n.toString(16).padStart(8, "0")).join(""));
}

// The last click is kept in sessionStorage, since a form may load a page between the two clicks.
const readLastClick = () => JSON.parse(sessionStorage.lastSubmitClick ?? "null") ?? { time: 0 };
const getRemainingInterval = () => doubleClickInterval - Math.abs(Date.now() - readLastClick().time);

// markBusyInterval marks the page as busy for as long as a second click would be dropped.
function markBusyInterval() {
  const remaining = getRemainingInterval();
  document.body.ariaBusy = remaining > 0 ? "true" : null;
  if (remaining > 0) setTimeout(markBusyInterval, remaining);
}

addEventListener("click", (event) => {
  const button = event.target.closest("button, input[type=submit]");
  if (button?.type !== "submit" || button.form?.method !== "post") return;
  const box = button.getBoundingClientRect(), last = readLastClick();
  const atLastClick = last.x >= box.left && last.x <= box.right && last.y >= box.top && last.y <= box.bottom;
  if (event.detail > 1 || (atLastClick && getRemainingInterval() > 0)) return event.preventDefault();
  // The dialog of a confirmation takes the second click.
  if (button.dataset.confirm ?? button.form.dataset.confirm) return;
  const point = event.detail ? { x: event.clientX, y: event.clientY } : { x: box.left + 1, y: box.top + 1 };
  sessionStorage.lastSubmitClick = JSON.stringify({ ...point, time: Date.now() });
  markBusyInterval();
}, true);

addEventListener("formdata", ({ target: form, formData }) => {
  if (form.method !== "post") return;
  if (!requestIDs.has(form)) renewRequestID(form);
  formData.set(requestIDField, requestIDs.get(form));
}, true);

removeRequestIDFields(document);
markBusyInterval();
