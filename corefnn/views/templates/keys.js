const STEP_KEYS = { n: "next", p: "previous", f: "first", l: "last", escape: "clear" };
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
    viewer.choose(viewer.mentionsOf(best.dataset.e)[0]);
    viewer.current.focus({ preventScroll: true });
  } else if (key === "arrowdown" && best) viewer.moveTo(best);
  else if (key === "escape" && viewer.search.field.value) viewer.search.clear();
  else if (key === "escape") viewer.text.box.focus({ preventScroll: true });
  else return false;
  return true;
}

function viewerKey(viewer, key, target) {
  const isMention = target.matches(".cn-m");
  const peers = isMention ? viewer.mentions : viewer.search.shown, index = peers.indexOf(target);
  const to = {
    arrowleft: index - 1, arrowup: index - 1, arrowright: index + 1, arrowdown: index + 1,
    home: 0, end: peers.length - 1,
  }[key];
  if (index >= 0 && to !== undefined) viewer.moveTo(peers[to] ?? target);
  else if (isMention && (key === "enter" || key === " ")) viewer.activate(target);
  else if (key in STEP_KEYS && viewer.current) {
    viewer.go(STEP_KEYS[key]);
    if (isMention) viewer.current?.focus({ preventScroll: true });
  } else if (key in PAGE_KEYS && target !== document.body) viewer.text.turnPage(PAGE_KEYS[key]);
  else if (key === "/") viewer.search.field.focus();
  else return false;
  return true;
}
