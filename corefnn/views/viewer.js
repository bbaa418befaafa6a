// Every fragment carries this script, so it declares nothing global and sets each viewer up once.
for (const root of document.querySelectorAll(".corefnn")) {
  const status = root.querySelector("output");
  if (root.isSetUp || !status) continue;
  root.isSetUp = true;

  const hint = status.textContent;
  const strip = root.querySelector("canvas");
  const mentions = [...root.querySelectorAll(".cn-m:not(.cn-rest)")];
  const rows = [...root.querySelectorAll(".cn-list button")];
  const rowOf = (element) => rows[element.dataset.e - 1];
  let lit = []; // the chosen entity's row and every part of its mentions
  let chain = []; // its mentions
  let current = null;

  // The text and the list are one tab stop each; the arrows move that stop.
  const stops = new Map();
  const makeStop = (element) => {
    const group = element.closest("[role=group]");
    if (stops.has(group)) stops.get(group).tabIndex = -1;
    stops.set(group, element);
    element.tabIndex = 0;
    if (element.matches(".cn-m")) {
      element.setAttribute("role", "button");
      element.title = describe(element);
    }
  };

  const describe = (mention) => {
    const facts = [`#${mention.dataset.e} ${rowOf(mention).querySelector("b").textContent}`];
    if (mention === current) facts.push(`mention ${chain.indexOf(mention) + 1} of ${chain.length}`);
    if (mention.dataset.p) facts.push(`link confidence ${mention.dataset.p}%`);
    let turn = mention.closest(".cn-turn");
    while (turn && !turn.querySelector(".cn-speaker")) turn = turn.previousElementSibling;
    if (turn) facts.push(`said by ${turn.querySelector(".cn-speaker").textContent}`);
    return facts.join(" · ");
  };

  const light = (entity) => {
    for (const element of lit) element.classList.remove("cn-lit");
    lit.at(-1)?.removeAttribute("aria-current");
    lit = entity ? [...root.querySelectorAll(`[data-e="${entity}"]`)] : [];
    for (const element of lit) element.classList.add("cn-lit");
    lit.at(-1)?.setAttribute("aria-current", "true");
    chain = lit.filter((element) => element.matches(".cn-m:not(.cn-rest)"));
    for (const button of root.querySelectorAll("[data-step]")) button.disabled = chain.length < 2;

    // The strip shows where in the document the entity is mentioned.
    const pen = strip.getContext("2d");
    pen.clearRect(0, 0, strip.width, 1);
    if (entity) pen.fillStyle = getComputedStyle(rows[entity - 1].firstChild).backgroundColor;
    const width = strip.width / mentions.length;
    mentions.forEach((mention, index) => {
      if (mention.dataset.e === entity) pen.fillRect(Math.floor(index * width), 0, Math.ceil(width), 1);
    });
  };

  // Scrolls one pane, where scrollIntoView would move a notebook too.
  const reveal = (element) => {
    const pane = element.closest("[role=group]");
    const scroll = () => {
      const inner = element.getBoundingClientRect(), outer = pane.getBoundingClientRect();
      if (inner.top < outer.top || inner.bottom > outer.bottom)
        pane.scrollTop += inner.top - outer.top - outer.height / 3;
    };
    scroll();
    // Blocks out of sight had only estimated heights.
    requestAnimationFrame(() => requestAnimationFrame(scroll));
  };

  const choose = (mention) => {
    if (mention?.dataset.e !== current?.dataset.e) light(mention?.dataset.e);
    current?.classList.remove("cn-current");
    current = mention;
    status.textContent = mention ? describe(mention) : hint;
    if (!mention) return;
    mention.classList.add("cn-current");
    for (const element of [mention, rowOf(mention)]) {
      makeStop(element);
      reveal(element);
    }
  };

  const activate = (element) => {
    const parts = [...root.querySelectorAll(`.cn-m[data-e="${element.dataset.e}"]`)];
    const isRow = element.matches("button");
    const upToHere = parts.slice(0, isRow ? 1 : parts.indexOf(element) + 1);
    const mention = upToHere.findLast((part) => !part.matches(".cn-rest"));
    choose(mention === current || (isRow && lit.includes(element)) ? null : mention);
  };

  const follow = (step) => choose(chain.at((chain.indexOf(current) + step) % chain.length));

  root.addEventListener("click", ({ target }) => {
    const element = target.closest("[data-e], [data-step]");
    if (element?.dataset.step) follow(Number(element.dataset.step));
    else if (element) {
      activate(element);
      if (current && element.matches(".cn-m")) current.focus({ preventScroll: true });
    }
  });

  root.addEventListener("mouseover", ({ target }) => {
    if (target.matches(".cn-m")) target.title = describe(target);
  });

  root.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { target } = event, key = event.key.toLowerCase();
    const isMention = target.matches(".cn-m");
    const peers = isMention ? mentions : rows, index = peers.indexOf(target);
    const to = {
      arrowleft: index - 1, arrowup: index - 1, arrowright: index + 1, arrowdown: index + 1,
      home: 0, end: peers.length - 1,
    }[key];
    if (index >= 0 && to !== undefined) {
      const next = peers[to] ?? target;
      makeStop(next);
      next.focus({ preventScroll: true });
      reveal(next);
    } else if (isMention && (key === "enter" || key === " ")) activate(target);
    else if (current && (key === "n" || key === "p")) {
      follow(key === "n" ? 1 : -1);
      if (isMention) current.focus({ preventScroll: true });
    } else if (key === "escape") choose(null);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  makeStop(mentions[0]);
  makeStop(rows[0]);
}
