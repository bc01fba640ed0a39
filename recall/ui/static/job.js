// Keeps a running job's page current, without moving the focus or taking away the Stop button.

const PAUSE_MS = 500;

async function follow() {
  const html = await fetch(location.href).then((reply) => reply.text()).catch(() => "");
  const latest = new DOMParser().parseFromString(html, "text/html");
  if (latest.getElementById("job")?.dataset.state !== "running") return location.reload();
  const output = document.getElementById("job-output");
  const isAtEnd = output.scrollTop + output.clientHeight >= output.scrollHeight - 4;
  for (const id of ["job-progress", "job-results", "job-output"]) {
    const [shown, fresh] = [document.getElementById(id), latest.getElementById(id)];
    if (shown.innerHTML !== fresh.innerHTML) shown.replaceChildren(...fresh.childNodes);
  }
  if (isAtEnd) output.scrollTop = output.scrollHeight;
  setTimeout(follow, PAUSE_MS);
}

setTimeout(follow, PAUSE_MS);
