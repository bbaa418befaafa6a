{% include "calling.js" %}

const CHOOSING_HINT = "Click a phrase, or drag over its words. Keys: ↑ ↓ phrases, ← → words, Shift+← → shorter or longer.";
const DECIDED = { accept: "Accepted", move: "Moved here", remove: "Removed", add: "Added" };

let state = null; // the server's last answer
let choice = null; // while a phrase is being chosen: { mention, cursor }, where mention is null for a missed phrase
let isBusy = false;

const spanOf = (marked) => [Number(marked.dataset.start), Number(marked.dataset.end)];
const marks = (kind) => [...element("text").querySelectorAll(kind)];
const wordsIn = ([start, end]) => marks(".word").filter((word) => spanOf(word)[0] < end && spanOf(word)[1] > start);
const isSame = (one, other) => one[0] === other[0] && one[1] === other[1];

function rangeOf(span) {
  const words = wordsIn(span), range = new Range();
  if (words.length) {
    range.setStartBefore(words[0]);
    range.setEndAfter(words.at(-1));
  }
  return range;
}

async function ask(path, body = {}) {
  if (isBusy) return; // or a second key would decide a link that isn't shown yet
  isBusy = true;
  const answer = await post(path, body);
  isBusy = false;
  if (!answer) return;
  state = answer;
  choice = null;
  element("text").innerHTML = state.html; // The server has escaped the text.
  element("documents").selectedIndex = state.document;
  draw();
  element("text").scrollTop = 0;
  for (const name of [".antecedent", ".mention"]) marks(name)[0]?.scrollIntoView({ block: name === ".mention" ? "nearest" : "center" });
}

function draw() {
  const { link } = state, mention = choice ? choice.mention : link?.mention;
  const antecedent = !choice && link?.action !== "remove" && link?.antecedent;
  for (const [name, span] of Object.entries({ mention, antecedent, cursor: choice?.cursor })) {
    for (const word of marks(`.${name}`)) word.classList.remove(name);
    for (const word of span ? wordsIn(span) : []) word.classList.add(name);
  }
  element("progress").textContent = `${state.decided} of ${state.links} links reviewed and saved`;
  element("question").replaceChildren(...question());
  element("hint").textContent = hint();
  element("chosen").textContent = choice ? rangeOf(choice.cursor) : "";
  element("deciding").hidden = Boolean(choice);
  element("choosing").hidden = !choice;
  for (const id of ["accept", "move", "remove"]) element(id).disabled = !link;
  for (const id of ["previous", "next"]) element(id).disabled = !state.links;
  element("add").disabled = !marks(".word").length;
  element("undo").disabled = !state.canUndo;
}

function question() {
  const shown = (className, textContent) => Object.assign(document.createElement("bdi"), { className, textContent });
  if (choice?.mention) return ["What does ", shown("mention", rangeOf(choice.mention)), " refer to?"];
  if (choice) return ["Which phrase was missed?"];
  if (!state.link) return [state.decided < state.links ? "Mark a missed phrase, or skip to the next link." : "No link is left to review."];
  const [mention, antecedent] = state.link.words;
  return ["Does ", shown("mention", mention), " refer to ", shown("antecedent", antecedent), "?"];
}

function hint() {
  if (choice) return CHOOSING_HINT;
  if (!state.link) return "";
  const { confidence, action } = state.link;
  const facts = [`Link ${state.position + 1}`];
  if (confidence !== null) facts.push(`confidence ${Math.round(100 * confidence)}%`);
  facts.push(action ? DECIDED[action] : "move it if it refers to something else, and remove it if to nothing earlier");
  return facts.join(" · ");
}

function decide(mention, antecedent) {
  ask("decide", { document: state.document, position: state.position, mention, antecedent });
}

function startChoosing(mention, cursor) {
  choice = { mention, cursor };
  element("text").focus({ preventScroll: true });
  draw();
}

function choose(span) {
  if (choice.mention) decide(choice.mention, span);
  else startChoosing(span, span);
}

function moveCursor(span) {
  if (!span) return;
  choice.cursor = span;
  draw();
  marks(".cursor")[0]?.scrollIntoView({ block: "nearest" });
}

function stepByWord(step, isResizing) {
  const words = marks(".word").map(spanOf), [start, end] = choice.cursor;
  const before = (at) => words.findLast((word) => word[0] < at), after = (at) => words.find((word) => word[1] > at);
  if (!isResizing) return moveCursor(step < 0 ? before(start) : after(end));
  const last = step < 0 ? before(before(end)[0]) : after(end);
  if (last && last[1] > start) moveCursor([start, last[1]]);
}

function stepByPhrase(step) {
  const order = (one, other) => one[0] - other[0] || other[1] - one[1];
  const phrases = marks(".phrase").map(spanOf).filter((span) => !(choice.mention && isSame(span, choice.mention)));
  const ahead = phrases.sort(order).filter((span) => step * order(span, choice.cursor) > 0);
  moveCursor(ahead.at(step < 0 ? -1 : 0));
}

const step = (by) => ask("show", state.link ? { position: state.position + by } : state.decided < state.links ? {} : { position: 0 });
const ACTIONS = {
  accept: () => decide(state.link.mention, state.link.antecedent),
  move: () => startChoosing(state.link.mention, state.link.antecedent),
  remove: () => decide(state.link.mention, null),
  add: () => startChoosing(null, state.link?.mention ?? spanOf(marks(".word")[0])),
  undo: () => ask("undo"),
  previous: () => step(-1),
  next: () => step(1),
  choose: () => choose(choice.cursor),
  cancel: () => {
    choice = null;
    draw();
  },
};
const KEYS = { a: "accept", m: "move", r: "remove", n: "add", u: "undo", arrowleft: "previous", arrowright: "next" };
const CHOOSING_KEYS = { enter: "choose", escape: "cancel" };
const ARROWS = { arrowleft: [stepByWord, -1], arrowright: [stepByWord, 1], arrowup: [stepByPhrase, -1], arrowdown: [stepByPhrase, 1] };

for (const [id, action] of Object.entries(ACTIONS)) element(id).addEventListener("click", () => state && action());

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase(), { target } = event;
  if (!state || event.ctrlKey || event.metaKey || event.altKey || target.matches("select")) return;
  if (key === "enter" && target.matches("button")) return;
  const button = (choice ? CHOOSING_KEYS : KEYS)[key];
  if (choice && key in ARROWS) ARROWS[key][0](ARROWS[key][1], event.shiftKey);
  else if (!button) return;
  else if (!event.repeat || key in ARROWS) element(button).click(); // A key that is held down decides only once.
  event.preventDefault();
});

// Dragging chooses the words that it touches, and a click the smallest phrase there, or else the word.
element("text").addEventListener("click", ({ target }) => {
  if (!choice) return;
  const selection = getSelection();
  const dragged = selection.isCollapsed ? [] : marks(".word").filter((word) => isTouched(word, selection.getRangeAt(0)));
  const clicked = target.closest(".phrase") ?? target.closest(".word");
  selection.removeAllRanges();
  if (dragged.length) choose([spanOf(dragged[0])[0], spanOf(dragged.at(-1))[1]]);
  else if (clicked) choose(spanOf(clicked));
});

// A selection that only reaches a word's edge doesn't touch it.
function isTouched(word, range) {
  const letters = word.firstChild;
  if (!letters || !range.intersectsNode(letters)) return false;
  const startsAfter = range.startContainer === letters && range.startOffset === letters.length;
  return !startsAfter && !(range.endContainer === letters && range.endOffset === 0);
}

element("documents").addEventListener("change", ({ target }) => {
  element("text").focus({ preventScroll: true });
  ask("show", { document: target.selectedIndex });
});

post("documents", {}).then((ids) => {
  for (const id of ids ?? []) element("documents").add(new Option(id));
  ask("show");
});
