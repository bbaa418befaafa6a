{% include "viewer-script.html" %}

{% include "calling.js" %}

element("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (element("resolve").disabled) return;
  const query = new URLSearchParams({ rewrite: element("rewrite").value });
  if (element("format").value) query.set("text_format", element("format").value);
  const token = element("token").value.trim();
  element("resolve").disabled = true;
  const answer = await post(`view?${query}`, { text: element("text").value }, token && { Authorization: `Bearer ${token}` });
  element("resolve").disabled = false;
  element("answer").hidden = !answer;
  if (!answer) return;
  element("rewritten").textContent = answer.rewritten ?? "This doesn't look like English, and only English is rewritten.";
  // The server has escaped the text. The fragment's own script doesn't run when it is inserted so.
  element("entities").innerHTML = answer.html;
  new Viewer(element("entities").querySelector(".cn-viewer"));
});

element("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element("form").requestSubmit();
});
