const element = (id) => document.getElementById(id);

// The server's answer, or null once its problem is shown.
async function post(path, body, headers = {}) {
  element("problem").textContent = "";
  try {
    const response = await fetch(path, {
      method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json", ...headers },
    });
    const answer = await response.json();
    if (response.ok) return answer;
    element("problem").textContent = answer.detail;
  } catch {
    element("problem").textContent = "The server doesn't answer. Is corefnn still running?";
  }
  return null;
}
