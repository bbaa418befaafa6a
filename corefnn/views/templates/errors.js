// The address says which errors are being stepped through and which is shown, so Back and a reload keep the place.
const FIELDS = ["kind", "type", "distance", "document"];
const errors = JSON.parse(document.getElementById("errors").textContent).map(
  ([kind, type, distance, document, ...sides], index) => ({ kind, type, distance, document, sides, index }),
);
const pane = new Pane(document.querySelector("main")), bar = document.querySelector("footer");
pane.keepPlace(() => document.querySelector(".cn-current"));
let wanted = new URLSearchParams(), chosen = [], current;
let origin = document.querySelector("h1"); // the count or example that was last followed

const ownMention = (error) => error.sides[error.kind.startsWith("missed") ? 0 : 1][0];
const isWanted = (error) => FIELDS.every((field) => !wanted.has(field) || wanted.get(field) === String(error[field]));

// Shows the mention's whole row where it fits, so that both sides are in sight.
function revealRow(part) {
  const row = part.closest(".pair"), { top, bottom } = pane.sight();
  row.closest(".cn-block").classList.add("cn-laid-out");
  pane.reveal(row.offsetHeight <= bottom - top ? row : part);
}

function show(error) {
  current = error;
  markError(error);
  bar.hidden = !error;
  if (!error) return;
  const among = FIELDS.filter((field) => wanted.has(field)).map((field) =>
    field === "document" ? "this document" : wanted.get(field),
  );
  const count = outOf(chosen.indexOf(error) + 1, chosen.length);
  const facts = wanted.has("kind") ? [...among, count] : [error.kind, error.type, `error ${count}`];
  bar.querySelector("output").textContent = facts.join(" · ");
  bar.querySelectorAll(".verdict").forEach((place, side) => place.replaceChildren(...verdict(error.sides[side], revealRow)));
  revealRow(partsOf(ownMention(error))[0]);
}

function goTo(error) {
  wanted.set("error", error.index);
  history.replaceState(null, "", `#${wanted}`);
  show(error);
}

function followAddress() {
  wanted = new URLSearchParams(location.hash.slice(1));
  chosen = errors.filter(isWanted);
  const namesErrors = [...FIELDS, "error"].some((field) => wanted.has(field));
  const named = chosen.find((error) => String(error.index) === wanted.get("error"));
  show(namesErrors ? (named ?? chosen[0]) : undefined);
  pane.box.focus({ preventScroll: true });
  if (current) return;
  wanted = new URLSearchParams();
  const target = document.getElementById(location.hash.slice(1));
  if (target) pane.align(target, target.matches("section") ? pane.box.getBoundingClientRect().top - pane.sight().top : 0);
  else pane.reveal(origin);
}

// With nothing shown, or after the reader has scrolled away from it, a step starts from the place in sight.
function step(by) {
  const partOf = (error) => partsOf(ownMention(error))[0];
  if (by === 0) location.hash = "";
  else if (current && pane.shows(partOf(current).closest(".pair"))) goTo(chosen.at((chosen.indexOf(current) + by) % chosen.length));
  else if (chosen.length) {
    const here = pane.place()?.paragraph;
    const ahead = chosen.findIndex((error) => here?.compareDocumentPosition(partOf(error)) & Node.DOCUMENT_POSITION_FOLLOWING);
    goTo(chosen.at(Math.max(ahead, 0) - (by < 0)));
  }
}

function onMention(part) {
  const atMention = errors.filter((error) => error.sides.some((assignment) => assignment?.[0] === Number(part.dataset.m)));
  const own = atMention.filter((error) => ownMention(error) === Number(part.dataset.m));
  const [error] = own.length ? own : atMention;
  if (!error) return lightEntities([part]);
  if (!isWanted(error)) [wanted, chosen] = [new URLSearchParams(), errors];
  goTo(error);
}

addEventListener("hashchange", followAddress);
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a"), button = target.closest("[data-step]"), part = target.closest(".cn-m");
  if (link?.closest(".summary")) origin = link;
  if (link?.hash === location.hash) followAddress();
  else if (button) step(Number(button.dataset.step));
  else if (part) onMention(part);
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const by = { n: 1, p: -1, escape: 0 }[key], pages = { pagedown: 1, pageup: -1 }[key];
  if (by !== undefined) step(by);
  else if (pages && !pane.box.contains(event.target)) pane.turnPage(pages);
});
followAddress();
