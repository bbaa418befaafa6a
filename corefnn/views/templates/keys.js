const STEP_KEYS = { n: "next", p: "previous", f: "first", l: "last" };
const ARROWS = { arrowleft: -1, arrowup: -1, arrowright: 1, arrowdown: 1 };
const PAGE_KEYS = { pagedown: 1, pageup: -1 };

function onKey(viewer, event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const handle = event.target === viewer.search.field ? searchKey : viewerKey;
  if (!handle(viewer, event.key.toLowerCase(), event.target)) return;
  event.preventDefault();
  event.stopPropagation();
}

// Each of these says whether it used the key.
function searchKey(viewer, key) {
  const [best] = viewer.search.shown;
  if (key === "enter" && best) {
    viewer.chooseFromHere(viewer.mentionsOf(best.dataset.e));
    viewer.current.focus({ preventScroll: true });
  } else if (key === "arrowdown" && best) viewer.moveTo(best);
  else if (key === "escape" && viewer.search.field.value) viewer.search.clear();
  else if (key === "escape") viewer.text.box.focus({ preventScroll: true });
  else return false;
  return true;
}

function viewerKey(viewer, key, target) {
  const isMention = target.matches(".cn-m"), isRow = target.matches(".cn-list button");
  const isControl = target.matches("button, select, a");
  const peers = isRow ? viewer.search.shown : viewer.mentions, index = peers.indexOf(target);
  const to = key in ARROWS ? index + ARROWS[key] : { home: 0, end: peers.length - 1 }[key];
  if (key === "tab") {
    viewer.keepStopInSight();
    return false;
  }
  const changesChapter = target.matches("select") && (key === "arrowup" || key === "arrowdown");
  if (key in ARROWS && !isRow && !changesChapter && !(isMention && viewer.text.shows(target))) {
    viewer.moveTo(viewer.mentionHere());
  } else if (index >= 0 && to !== undefined) viewer.moveTo(peers[to] ?? target);
  else if ((key === "enter" && !isControl) || (key === " " && isMention)) {
    viewer.moveTo(viewer.mentionHere());
    viewer.activate(document.activeElement);
  } else if (key === "escape" && viewer.root.querySelector(".cn-lit")) viewer.choose(null);
  else if (key in STEP_KEYS) {
    if (viewer.current) viewer.go(STEP_KEYS[key]);
    else {
      viewer.choose(isRow ? viewer.mentionsOf(target.dataset.e)[0] : viewer.mentionHere());
      if (key === "f" || key === "l") viewer.go(STEP_KEYS[key]);
    }
    if (!isControl) viewer.current.focus({ preventScroll: true });
  } else if (key in PAGE_KEYS && target !== document.body) viewer.text.turnPage(PAGE_KEYS[key]);
  else if (key === "/") viewer.search.field.focus();
  else return false;
  return true;
}
