// Comforts only: every page and form works without this file.

const PAUSE_MS = 120; // How long typing must rest before a search is sent.

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const box = document.getElementById("search");
  if (box) {
    box.focus();
    box.select();
  } else {
    location.assign("/entries#search");
  }
});

function searchAsYouType(form) {
  let timer;
  let latest;

  async function search() {
    clearTimeout(timer);
    const url = new URL(form.action);
    url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.replaceState(null, "", url);
    const mine = (latest = Symbol());
    const html = await fetch(url).then((reply) => reply.text()).catch(() => "");
    if (mine !== latest) return; // A later search has overtaken this one.
    const page = new DOMParser().parseFromString(html, "text/html");
    if (!page.getElementById("results")) return location.reload(); // Let the browser show what went wrong.
    for (const id of ["summary", "results"]) {
      document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
    }
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
}

document.querySelectorAll("form[role=search]").forEach(searchAsYouType);
