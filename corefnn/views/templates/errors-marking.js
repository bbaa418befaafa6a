// Shows an error in the text and in the bar below it. A mention that is cut has several parts, with one number.
const partsByMention = new Map();
for (const part of document.querySelectorAll("[data-m]")) {
  const mention = Number(part.dataset.m);
  partsByMention.set(mention, [...(partsByMention.get(mention) ?? []), part]);
}
const partsOf = (mention) => partsByMention.get(mention) ?? [];

function setClass(name, elements) {
  for (const element of document.querySelectorAll(`.${name}`)) element.classList.remove(name);
  for (const element of elements) element.classList.add(name);
}

// Picks out the numbers of these mentions' entities, on both sides.
function lightEntities(mentions) {
  const sameEntity = (mention) => [...mention.closest("section").querySelectorAll(`[data-e="${mention.dataset.e}"]`)];
  setClass("cn-lit", mentions.flatMap(sameEntity));
}

function markError(error) {
  const assignments = error?.sides.filter(Boolean) ?? [];
  const parts = assignments.flatMap(([mention]) => partsOf(mention));
  setClass("cn-current", parts);
  setClass("cn-antecedent", assignments.flatMap(([, antecedent]) => partsOf(antecedent)));
  lightEntities(parts);
  const absent = assignments.length === 1 ? parts.map(sameWordsOpposite) : [];
  CSS.highlights?.set("absent", new Highlight(...absent));
}

// The two paragraphs of a row hold the same text, so an offset in one is an offset in the other.
function sameWordsOpposite(part) {
  const own = part.closest("p"), opposite = own.nextElementSibling ?? own.previousElementSibling;
  const range = new Range();
  range.setStart(own, 0);
  range.setEndBefore(part);
  const start = range.toString().length;
  range.setStart(...textPosition(opposite, start));
  range.setEnd(...textPosition(opposite, start + part.textContent.length));
  return range;
}

function textPosition(paragraph, offset) {
  const texts = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    if (offset <= texts.currentNode.length) return [texts.currentNode, offset];
    offset -= texts.currentNode.length;
  }
  return [paragraph, 0];
}

// What one side makes of the mention, with buttons that go to it and to its antecedent.
function verdict(assignment, reveal) {
  if (!assignment) return ["not a mention"];
  const [mention, antecedent] = assignment.map((each) => {
    const words = partsOf(each).map((part) => part.textContent).join(" ").replace(/\s+/g, " ").trim() || "(unspoken)";
    const button = Object.assign(document.createElement("button"), { type: "button", dir: "auto" });
    button.textContent = `“${words.length > 40 ? `${words.slice(0, 37)}...` : words}”`;
    button.addEventListener("click", () => reveal(partsOf(each)[0]));
    return button;
  });
  const entity = `#${partsOf(assignment[0])[0].dataset.e}`;
  return antecedent ? [mention, ` continues ${entity}, after `, antecedent] : [mention, ` starts ${entity}`];
}
