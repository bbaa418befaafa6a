// The whole text as a band, marked where the chosen entity is mentioned and where the reader is.
class Strip {
  constructor(root, goTo) {
    const svg = root.querySelector(".cn-strip");
    this.presence = svg.querySelector(".cn-presence");
    this.here = svg.querySelector(".cn-here");
    this.subject = root.querySelector(".cn-caption span");
    this.show([]);
    svg.addEventListener("click", ({ clientX }) => {
      const { left, width } = svg.getBoundingClientRect();
      goTo(((clientX - left) / width) * svg.viewBox.baseVal.width);
    });
  }

  show(mentions, row) {
    this.presence.setAttribute("d", mentions.map((mention) => `M${mention.dataset.at} 3v7`).join(""));
    if (row) this.presence.style.stroke = getComputedStyle(row).getPropertyValue("--full");
    this.subject.textContent = row ? "Its mentions" : "The text";
  }

  point(at) {
    this.here.setAttribute("d", `M${at} 1v0`);
  }
}
