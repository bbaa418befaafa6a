// One document: its text, its list of entities, and the mention that is chosen.
class Viewer {
  constructor(root) {
    this.root = root;
    this.text = new Pane(root.querySelector(".cn-text"));
    this.mentions = [...root.querySelectorAll(".cn-m:not(.cn-rest)")];
    this.rows = [...root.querySelectorAll(".cn-list button")];
    this.chain = []; // the chosen entity's mentions
    this.current = null;
    this.chapters = root.querySelector("select");
    this.chapters?.addEventListener("change", () => this.text.align(this.paragraphAt(this.chapters.value)));
    this.text.box.addEventListener("scroll", () => this.showPlace(), { passive: true });
    this.text.keepPlace(() => this.current);
    if (this.rows.length) this.setUpEntities();
  }

  setUpEntities() {
    const { root } = this;
    this.list = new Pane(root.querySelector(".cn-list"));
    this.strip = new Strip(root, (at) => this.goNear(at));
    this.search = new Search(this);
    this.status = root.querySelector("output");
    this.hint = [...this.status.childNodes];
    this.stops = new Map();
    this.makeStop(this.mentions[0]);
    this.makeStop(this.rows[0]);
    root.tabIndex = -1; // so that a click anywhere in it leaves the keys working
    root.addEventListener("click", ({ target }) => this.onClick(target));
    root.addEventListener("keydown", (event) => onKey(this, event));
    root.addEventListener("mouseover", ({ target }) => {
      if (target.matches(".cn-m")) target.title = this.describe(target);
    });
  }

  onClick(target) {
    const element = target.closest("[data-e], [data-go], .cn-speaker");
    if (element?.dataset.go) this.go(element.dataset.go);
    else if (element && !element.dataset.e) this.lightTurns(element);
    else if (element) {
      this.activate(element);
      if (element.matches(".cn-m")) this.current?.focus({ preventScroll: true });
    }
  }

  rowOf(element) {
    return this.rows[element.dataset.e - 1];
  }

  mentionsOf(entity) {
    return this.mentions.filter((mention) => mention.dataset.e === entity);
  }

  paragraphAt(at) {
    const paragraphs = this.text.box.querySelectorAll("p");
    return paragraphs[Math.max(bisect(paragraphs, (each) => each.dataset.at > Number(at)) - 1, 0)];
  }

  // Chooses what a row, a speaker's name or any part of a mention stands for; a second time, clears the choice.
  activate(element) {
    const mentions = this.mentionsOf(element.dataset.e);
    if (element.matches(".cn-m")) {
      const isWhole = !element.matches(".cn-rest");
      const mention = isWhole ? element : mentions.find((each) => each.dataset.at === element.dataset.at);
      this.choose(mention === this.current ? null : mention);
    } else if (element.matches(".cn-lit")) this.choose(null);
    else if (element.matches("button")) this.chooseFromHere(mentions);
    else this.choose(nearest(mentions, (element.closest("p") ?? element.nextElementSibling).dataset.at), element);
  }

  chooseFromHere(mentions) {
    this.choose(mentions[this.indexFromHere(mentions)] ?? mentions.at(-1));
  }

  // For a speaker who has no entity, as one who never says "I".
  lightTurns(label) {
    const nameOf = (each) => each.closest(".cn-turn").dataset.speaker, wasLit = label.matches(".cn-lit");
    this.choose(null);
    if (wasLit) return;
    const labels = [...this.root.querySelectorAll(".cn-speaker")].filter((each) => nameOf(each) === nameOf(label));
    for (const each of labels) each.classList.add("cn-lit");
    this.status.replaceChildren(`${isolated(nameOf(label))} · turn ${outOf(labels.indexOf(label) + 1, labels.length)}`);
  }

  // Among mentions in text order, the index of the first that isn't above the reader's place.
  indexFromHere(mentions) {
    const at = Number(this.text.place()?.paragraph.dataset.at ?? 0), { top } = this.text.sight();
    let index = bisect(mentions, (mention) => mention.dataset.at >= at);
    while (index < mentions.length && mentions[index].getBoundingClientRect().top < top) index++;
    return index;
  }

  // The mention that keys start from: the last one visited, unless the reader has left it.
  mentionHere() {
    const stop = this.stops.get(this.text.box);
    if (stop.matches(".cn-m") && this.text.shows(stop)) return stop;
    return this.mentions[this.indexFromHere(this.mentions)] ?? this.mentions.at(-1);
  }

  // Tab scrolls to the text's tab stop, so that stays in sight.
  keepStopInSight() {
    const mention = this.mentionHere();
    this.makeStop(this.text.shows(mention) ? mention : this.text.box);
  }

  choose(mention, inSight = mention) {
    if (!mention || mention.dataset.e !== this.current?.dataset.e) this.light(mention);
    this.current?.classList.remove("cn-current");
    this.current = mention;
    this.status.replaceChildren(...(mention ? [this.describe(mention)] : this.hint));
    if (!mention) return;
    mention.classList.add("cn-current");
    this.makeStop(mention);
    this.text.reveal(inSight);
    const row = this.rowOf(mention);
    if (row.hidden) return;
    this.makeStop(row);
    this.list.reveal(row);
  }

  light(mention) {
    if (this.current) this.rowOf(this.current).removeAttribute("aria-current");
    for (const element of this.root.querySelectorAll(".cn-lit")) element.classList.remove("cn-lit");
    const entity = mention?.dataset.e, row = mention && this.rowOf(mention);
    for (const element of this.root.querySelectorAll(`[data-e="${entity}"]`)) element.classList.add("cn-lit");
    row?.setAttribute("aria-current", "true");
    this.chain = this.mentionsOf(entity);
    this.strip.show(this.chain, row);
    // A disabled button would swallow the keys.
    if (!mention && document.activeElement?.dataset.go) this.text.box.focus({ preventScroll: true });
    for (const button of this.root.querySelectorAll("[data-go]")) button.disabled = !mention;
  }

  go(step) {
    const { chain } = this, isHere = this.text.shows(this.current);
    const index = isHere ? chain.indexOf(this.current) : this.indexFromHere(chain);
    const to = { first: 0, previous: index - 1, next: (index + isHere) % chain.length, last: -1 }[step];
    this.choose(step === "clear" ? null : chain.at(to));
  }

  goNear(at) {
    if (this.current) this.choose(nearest(this.chain, at));
    else this.text.align(this.paragraphAt(at));
  }

  describe(mention) {
    const facts = [`#${mention.dataset.e} ${isolated(this.rowOf(mention).querySelector("b").textContent)}`];
    if (mention === this.current) facts.push(`mention ${outOf(this.chain.indexOf(mention) + 1, this.chain.length)}`);
    if (mention.dataset.p) facts.push(`link confidence ${mention.dataset.p}%`);
    const speaker = mention.closest("[data-speaker]")?.dataset.speaker;
    if (speaker) facts.push(`said by ${isolated(speaker)}`);
    return facts.join(" · ");
  }

  showPlace() {
    const at = Number(this.text.place()?.paragraph.dataset.at ?? 0);
    this.strip?.point(at);
    if (this.stops) this.keepStopInSight();
    if (this.chapters) this.chapters.selectedIndex = bisect(this.chapters.options, (each) => each.value > at) - 1;
  }

  // The text and the list are one tab stop each; the arrows move that stop.
  makeStop(element) {
    const pane = element.closest("[role=group]");
    if (this.stops.has(pane)) this.stops.get(pane).tabIndex = -1;
    this.stops.set(pane, element);
    element.tabIndex = 0;
    if (element.matches(".cn-m")) {
      element.setAttribute("role", "button");
      element.title = this.describe(element);
    }
  }

  moveTo(element) {
    this.makeStop(element);
    element.focus({ preventScroll: true });
    (element.matches(".cn-m") ? this.text : this.list).reveal(element);
  }
}

// A right-to-left name would otherwise reorder the numbers beside it.
function isolated(name) {
  return /[\u0590-\u08ff]/.test(name) ? `\u2068${name}\u2069` : name;
}

function nearest(mentions, at) {
  const distance = (mention) => Math.abs(mention.dataset.at - at);
  return mentions.reduce((best, mention) => (distance(mention) < distance(best) ? mention : best));
}
