// The pages are made by the server. This script acts on their attributes:
//   data-live     an element with an id, which is kept up to date. It must hold nothing that is typed into.
//   data-send     a form that is sent without leaving the page, and then cleared ("clear") or reloaded ("reload").
//   data-confirm  a question that a form or a button asks first.
//   data-time     the moment that a datetime-local input starts with. It is sent with its time zone.
//   data-choose   a button that gives one kind of answer to the open questions of a roster's preview.
//   data-find, data-state  a row that #find and #only can hide.
"use strict";

const refreshEvery = 2000;
const $ = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const unreachable = "The server does not answer, so this page is out of date.";

function localise(root) {
  for (const t of all("time[datetime]", root)) t.textContent = clock.format(new Date(t.dateTime));
}

const letterReplacements = JSON.parse(document.currentScript.dataset.letterReplacements);

// foldName lets "zoe" find "Zoë", and "lukasz" find "Łukasz". It equals names.Fold on the server.
function foldName(text) {
  const letters = [...text.normalize("NFKD").toLowerCase().replace(/\p{Mn}/gu, "")];
  return letters.map((letter) => letterReplacements[letter] ?? letter).join("").replace(/\s+/g, " ").trim();
}

// chooseForOpenRows answers each unanswered question of a roster's preview that has exactly one choice of that kind.
function chooseForOpenRows(kind) {
  for (const question of all(".question:not(:has(:checked))")) {
    const choices = all(`[value^=${kind}]`, question);
    if (choices.length === 1) choices[0].checked = true;
  }
}

function filter(root) {
  const words = foldName($("find")?.value ?? "").split(/[ ,]+/), states = $("only")?.value;
  for (const row of all("[data-find]", root)) {
    const text = foldName(row.dataset.find);
    row.hidden = !words.every((word) => text.includes(word)) || (!!states && !states.includes(row.dataset.state));
  }
}

// patch makes a node like another and touches only what differs, so that focus, scrolling and a click in progress survive.
function patch(node, next) {
  if (node.isEqualNode(next)) return;
  const alike = node.nodeType === Node.ELEMENT_NODE && node.nodeName === next.nodeName && node.childNodes.length === next.childNodes.length;
  // A form that has changed is replaced, so that a click never lands on one that has come to mean something else.
  if (!alike || node.nodeName === "FORM") return node.replaceWith(next);
  for (const { name } of [...node.attributes]) if (!next.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of next.attributes) node.setAttribute(name, value);
  const children = [...next.childNodes];
  [...node.childNodes].forEach((child, i) => patch(child, children[i]));
}

let latest = 0;

async function refresh() {
  if (!document.querySelector("[data-live]")) return;
  const turn = ++latest;
  let problem = "";
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(5 * refreshEvery) });
    const text = await response.text();
    if (turn !== latest) return;
    if (response.ok) {
      const page = new DOMParser().parseFromString(text, "text/html");
      removeRequestIDFields(page);
      localise(page);
      filter(page);
      for (const node of all("[data-live], #alerts")) {
        const next = page.getElementById(node.id);
        if (next) patch(node, next);
      }
    } else {
      problem = await explain(response, text);
    }
  } catch {
    problem = unreachable;
  }
  $("lost").textContent = problem;
  $("lost").hidden = !problem;
}

async function explain(response, text) {
  return response.status === 401 ? "You are signed out. Reload the page to sign in again." : text ?? await response.text();
}

let fading;

function toast(text, failed) {
  $("toast").textContent = text;
  $("toast").className = failed ? "shown bad" : "shown";
  clearTimeout(fading);
  fading = setTimeout(() => ($("toast").className = ""), Math.max(failed ? 12000 : 4000, 60 * Math.min(text.length, 500)));
}

async function send(form, button) {
  const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form, button)) });
  renewRequestID(form);
  if (response.redirected) return location.assign(response.url);
  const text = await explain(response);
  if (response.ok && form.dataset.send === "reload") {
    sessionStorage.toast = text;
    return location.reload();
  }
  if (response.ok && form.dataset.send === "clear") form.reset();
  toast(text, !response.ok);
  await refresh();
}

addEventListener("submit", async (event) => {
  const form = event.target, question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
  if (!("send" in form.dataset)) return;
  event.preventDefault();
  form.ariaBusy = "true";
  await send(form, event.submitter).catch(() => toast(unreachable, true));
  form.ariaBusy = null;
});

addEventListener("formdata", ({ target, formData }) => {
  for (const input of all("[type=datetime-local]", target)) {
    if (input.value) formData.set(input.name, new Date(input.value).toISOString());
  }
}, true);

addEventListener("input", ({ target }) => target.matches("#find, #only") && filter(document));

addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("[data-choose]")) chooseForOpenRows(target.dataset.choose);
  if (target.matches("[data-print]")) print();
  if (target.matches("[data-fullscreen]")) target.parentElement.requestFullscreen();
  if (target.matches("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  }
});

for (const input of all("[data-time]")) {
  const at = new Date(input.dataset.time);
  input.value = new Date(at - at.getTimezoneOffset() * 60000).toISOString().slice(0, input.step ? 19 : 16);
}
for (const zone of all("[data-zone]")) zone.textContent = `(${clock.resolvedOptions().timeZone} time)`;
if (sessionStorage.toast) toast(sessionStorage.toast);
delete sessionStorage.toast;
localise(document);
filter(document);

(async () => {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, refreshEvery));
    if (!document.hidden) await refresh();
  }
})();
