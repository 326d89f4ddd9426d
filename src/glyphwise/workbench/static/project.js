// The project as the page knows it, kept current after each edit and while jobs run.

import { get, post, settled } from "./api.js";
import { complain, tell } from "./notices.js";

export const project = {};
export const changes = new EventTarget();

const POLL_MS = 200, POLLS_A_REFRESH = 10;
const isOpen = (job) => job.state === "waiting" || job.state === "running";
export const currentJob = () => project.jobs.find(isOpen);

let reported, polling, latest = 0;

export async function refresh() {
  const turn = ++latest;
  await settled();
  const overview = await get("overview");
  if (turn !== latest) return;
  Object.assign(project, overview);
  report();
  changes.dispatchEvent(new Event("jobs"));
  changes.dispatchEvent(new Event("change"));
  if (currentJob()) polling ??= poll().finally(() => (polling = null));
}

export async function edit(path, body) {
  const answer = await post(path, body).catch((error) => {
    // One fault is enough, and this one says more.
    refresh().catch(() => {});
    throw error;
  });
  refresh();
  return answer;
}

export async function undo() {
  const undone = await edit("undo");
  tell(`Undid ${undone.description}`);
  changes.dispatchEvent(new CustomEvent("undone", { detail: undone.glyphs }));
}

export const retrain = () => edit("train");

export const pageTitle = (page) => (page.numbered ? `${page.name}, page ${page.number}` : page.name);

async function poll() {
  for (let round = 1; currentJob(); round++) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const jobs = await get("jobs");
    const hasEnded = jobs.find(isOpen)?.id !== currentJob()?.id;
    if (hasEnded || round % POLLS_A_REFRESH === 0) await refresh();
    else {
      project.jobs = jobs;
      changes.dispatchEvent(new Event("jobs"));
    }
  }
}

function report() {
  const ended = project.jobs.filter((job) => !isOpen(job));
  for (const job of ended.filter((job) => reported !== undefined && job.id > reported)) {
    if (job.state === "failed") complain(job.message);
    else if (job.message) tell(job.message);
  }
  reported = ended.at(-1)?.id ?? 0;
}
