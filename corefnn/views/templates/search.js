// Narrows the list to the entities with every typed word in their names, or else in one of their mentions.
class Search {
  constructor(viewer) {
    this.viewer = viewer;
    this.field = viewer.root.querySelector("input");
    this.note = viewer.list.box.querySelector(".cn-note");
    this.shown = viewer.rows;
    this.field.addEventListener("input", () => this.filter());
  }

  static plain(text) {
    return text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();
  }

  index() {
    const entries = this.viewer.rows.map((row) => ({
      row,
      names: Search.plain(`#${row.dataset.e} ${row.querySelector("b").textContent} ${row.dataset.aliases ?? ""}`),
      wordings: new Set(),
    }));
    for (const mention of this.viewer.mentions) entries[mention.dataset.e - 1].wordings.add(mention.textContent);
    return entries.map((entry) => ({ ...entry, wordings: [...entry.wordings].map(Search.plain) }));
  }

  filter() {
    const words = Search.plain(this.field.value).split(/\s+/).filter(Boolean);
    const matches = (text) => words.every((word) => text.includes(word));
    const byName = [], byMention = [];
    for (const { row, names, wordings } of (this.entries ??= this.index())) {
      const found = matches(names) ? byName : wordings.some(matches) ? byMention : null;
      found?.push(row);
      row.hidden = !found;
      row.classList.toggle("cn-by-mention", found === byMention);
    }
    this.shown = [...byName, ...byMention];
    this.note.hidden = !words.length;
    this.note.textContent = outOf(this.shown.length, this.entries.length);
    this.viewer.list.box.classList.toggle("cn-searching", words.length > 0);
    this.viewer.list.align(words.length ? this.note : this.viewer.list.box.querySelector("h3, .cn-rows"));
    if (this.shown.length) this.viewer.makeStop(this.shown[0]);
  }

  clear() {
    this.field.value = "";
    this.filter();
  }
}
