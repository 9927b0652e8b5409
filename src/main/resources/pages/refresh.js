// Fetches the page again in place. A reload would end on the browser's error page while the service restarts.
const INTERVAL_MILLIS = 5000;
const page = document.getElementById("page");
const address = new URL(page.dataset.address, location);

async function refresh() {
  try {
    const answer = await fetch(address, {signal: AbortSignal.timeout(4 * INTERVAL_MILLIS)});
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
    // Otherwise it is a proxy's own page, or the service is starting.
    const parts = answer.status === 503 ? null : fresh.getElementById("page").children;
    replace([...parts], answer.url);
    document.title = fresh.title;
    document.getElementById("offline").hidden = true;
  } catch {
    document.getElementById("offline").hidden = false;
  }
  setTimeout(refresh, INTERVAL_MILLIS);
}

// Keeps a token that is being typed, and waits while text is selected.
function replace(parts, from) {
  const token = page.querySelector("input[name=token]");
  const typed = token?.value;
  const hadFocus = token === document.activeElement;
  const refusal = page.querySelector("#refusal");
  if (!hadFocus && !document.getSelection().isCollapsed) {
    return;
  }
  // Their links are relative to where they came from.
  history.replaceState(null, "", from);
  page.replaceChildren(...parts);
  const field = page.querySelector("input[name=token]");
  if (field && token) {
    field.value = typed;
    field.form.append(refusal ?? "");
    if (hadFocus) {
      field.focus({preventScroll: true});
    }
  }
}

setTimeout(refresh, INTERVAL_MILLIS);
