// The index of the first item that passes, where all later ones pass too; the length if none does.
function bisect(items, passes) {
  let low = 0, high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

function outOf(part, whole) {
  return `${part.toLocaleString("en")} of ${whole.toLocaleString("en")}`;
}

// A scrolling box whose blocks have only guessed heights until they come into sight.
class Pane {
  static SETTLING_FRAMES = 12;

  constructor(box) {
    this.box = box;
    this.frame = 0;
    for (const type of ["wheel", "touchstart", "pointerdown", "keydown"])
      box.addEventListener(type, () => cancelAnimationFrame(this.frame), { passive: true, capture: true });
  }

  // Brings an element into sight, unless it already is.
  reveal(element) {
    this.settle(element, () => {
      const inner = element.getBoundingClientRect(), { top, bottom } = this.sight();
      const spare = Math.max(bottom - top - inner.height, 0);
      if (inner.top < top || inner.bottom > bottom + 1) this.box.scrollTop += inner.top - top - spare / 3;
    });
    const { top, bottom } = element.getBoundingClientRect();
    // The box itself may be partly outside the window, as in a notebook.
    if (!this.box.matches(".cn-list") && (top < 0 || bottom > innerHeight)) element.scrollIntoView({ block: "nearest" });
  }

  // Puts an element's top this far below the box's. The offset may be a function, which is asked at each correction.
  align(element, offset = 0) {
    this.settle(element, () => {
      const wanted = typeof offset === "function" ? offset() : offset;
      this.box.scrollTop += element.getBoundingClientRect().top - this.sight().top - wanted;
    });
  }

  // Scrolling lays out more blocks, which moves the target, so it is corrected until they are all laid out.
  settle(element, scroll) {
    element.closest(".cn-block")?.classList.add("cn-laid-out");
    cancelAnimationFrame(this.frame);
    const repeat = (frames) => {
      scroll();
      if (frames) this.frame = requestAnimationFrame(() => repeat(frames - 1));
    };
    repeat(Pane.SETTLING_FRAMES);
  }

  sight() {
    const { top, bottom } = this.box.getBoundingClientRect();
    return { top: top + (parseFloat(getComputedStyle(this.box).scrollPaddingTop) || 0), bottom };
  }

  // The first paragraph in sight, and how far below the top it starts.
  place() {
    const { top } = this.sight();
    const firstInSight = (elements) => elements[bisect(elements, (each) => each.getBoundingClientRect().bottom > top + 1)];
    const block = firstInSight(this.box.querySelectorAll(".cn-block"));
    const paragraph = block && firstInSight(block.querySelectorAll("p"));
    return paragraph && { paragraph, offset: paragraph.getBoundingClientRect().top - top };
  }

  shows(element) {
    const inner = element.getBoundingClientRect(), { top, bottom } = this.sight();
    return inner.bottom > top + 1 && inner.top < bottom - 1;
  }

  // A new width, as when a phone is turned, gives every paragraph a new height. This keeps the same words at the top,
  // or else the element that `chosen` gives, if that was in sight.
  keepPlace(chosen) {
    let width = this.box.clientWidth, kept;
    const note = () => {
      if (this.box.clientWidth !== width) return; // the new width itself has scrolled the box
      const place = this.place(), element = chosen();
      const isInText = place && this.box.querySelector(".cn-block").getBoundingClientRect().top <= this.sight().top;
      const share = place && -place.offset / (place.paragraph.offsetHeight || 1);
      kept = element && this.shows(element) ? { element } : isInText ? { paragraph: place.paragraph, share } : null;
    };
    for (const type of ["scroll", "click", "keyup"]) this.box.addEventListener(type, note, { passive: true });
    new ResizeObserver(() => {
      if (this.box.clientWidth === width) return;
      width = this.box.clientWidth;
      const { element, paragraph, share } = kept ?? {};
      if (element) this.align(element, this.box.clientHeight / 3);
      else if (paragraph) this.align(paragraph, () => -share * paragraph.offsetHeight);
    }).observe(this.box);
  }

  turnPage(direction) {
    cancelAnimationFrame(this.frame);
    this.box.scrollBy(0, direction * 0.9 * this.box.clientHeight);
  }
}
