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
