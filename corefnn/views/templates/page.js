// What a page of its own adds to its viewers: contents, keys that work anywhere, and a place that survives a reload.
const contents = document.getElementById("contents");
if (contents) document.body.prepend(contents);

const viewers = [...document.querySelectorAll(".cn-viewer")].map((root) => new Viewer(root));
const used = new Set();
let latest = viewers[0];
for (const viewer of viewers) {
  viewer.root.addEventListener("focusin", () => used.add((latest = viewer)));
  viewer.text.box.addEventListener("scroll", () => used.add(viewer), { passive: true });
}
if (!contents) latest.text.box.focus({ preventScroll: true });
document.addEventListener("keydown", (event) => {
  // Among several documents, the up and down arrows scroll the page.
  if (event.target !== document.body || (contents && ["ArrowUp", "ArrowDown"].includes(event.key))) return;
  const isInSight = ({ root }) => root.getBoundingClientRect().bottom > 0 && root.getBoundingClientRect().top < innerHeight;
  const viewer = [latest, ...viewers].find((each) => each?.rows.length && isInSight(each));
  if (viewer) onKey(viewer, event);
});

// A new width moves the documents as well as their text, so the one in the middle of the window is brought back.
function keepViewerInSight() {
  const pane = new Pane(document.documentElement);
  let width = innerWidth, kept;
  addEventListener("scroll", () => {
    if (innerWidth !== width) return;
    const middle = bisect(viewers, ({ root }) => root.getBoundingClientRect().bottom > innerHeight / 2);
    kept = scrollY > 0 && viewers[middle]?.root;
  }, { passive: true });
  addEventListener("resize", () => {
    const root = kept;
    if (root && innerWidth !== width) pane.settle(root, () => root.scrollIntoView({ block: "nearest" }));
    width = innerWidth;
  });
}
if (contents) keepViewerInSight();

function remember() {
  const choices = [...used].map((viewer) => {
    const place = viewer.text.place();
    return {
      viewer: viewers.indexOf(viewer),
      mention: viewer.mentions.indexOf(viewer.current),
      at: place?.paragraph.dataset.at ?? 0,
      offset: place?.offset ?? 0,
    };
  });
  const top = bisect(viewers, ({ root }) => root.getBoundingClientRect().bottom > 0);
  return { choices, latest: viewers.indexOf(latest), top, offset: viewers[top]?.root.getBoundingClientRect().top };
}

// The file may have been written anew since, so nothing that was saved is sure to exist.
function restore(saved) {
  for (const { viewer: index, mention, at, offset } of saved.choices) {
    const viewer = viewers[index];
    if (!viewer) continue;
    used.add(viewer);
    viewer.root.classList.add("cn-laid-out");
    if (viewer.mentions[mention]) viewer.choose(viewer.mentions[mention]);
    viewer.text.align(viewer.paragraphAt(at), offset);
  }
  latest = viewers[saved.latest] ?? latest;
  const root = viewers[saved.top]?.root;
  if (!contents || !root) return;
  history.scrollRestoration = "manual";
  new Pane(document.documentElement).settle(root, () => scrollBy(0, root.getBoundingClientRect().top - saved.offset));
}

const storageKey = `corefnn ${location.pathname}`;
const isReturning = ["reload", "back_forward"].includes(performance.getEntriesByType("navigation")[0]?.type);
try {
  const saved = JSON.parse(sessionStorage.getItem(storageKey));
  if (saved && isReturning) restore(saved);
  addEventListener("pagehide", () => sessionStorage.setItem(storageKey, JSON.stringify(remember())));
} catch (error) {
  if (error.name !== "SecurityError") throw error; // a sandboxed frame has no storage
}
