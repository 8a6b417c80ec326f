// Swaps in a fresh copy of the page, which keeps the scroll position, and says so when the server does not answer.
const PERIOD_MS = 5000;

async function refresh() {
  if (!document.hidden && getSelection().isCollapsed) {
    try {
      // Without a user and password in it, which fetch refuses.
      const address = location.origin + location.pathname;
      const response = await fetch(address, { signal: AbortSignal.timeout(2 * PERIOD_MS) });
      if (!response.ok) throw new Error(response.statusText);
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      document.querySelector("main").replaceWith(fresh.querySelector("main"));
      document.title = fresh.title;
    } catch {
      document.getElementById("stale").hidden = false;
    }
  }
  setTimeout(refresh, PERIOD_MS);
}

setTimeout(refresh, PERIOD_MS);
