// Talk to the server. A refusal becomes an Error whose message can be shown as it is.

import { tell } from "./notices.js";

async function request(path, query, options) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  const response = await fetch(`api/${path}?${new URLSearchParams(given)}`, options).catch(() => {
    throw new Error(`the workbench does not answer${options ? ", so that was not saved" : ""}; is it still running?`);
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.error ?? `the workbench failed (${response.status}); see its terminal`);
}

export const get = async (path, query = {}) => (await request(path, query)).json();

// Changes reach the server in the order in which they were made.
let last = Promise.resolve();

export function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const send = async () =>
    (await request(path, {}, { method: "POST", headers, body: JSON.stringify(body) })).json();
  return (last = last.then(send, send));
}

export const settled = () => last.catch(() => {});

// The server would cut a larger upload off, and the browser would not say why.
const LARGEST_UPLOAD = 200e6;

export async function upload(path, file, query = {}) {
  if (file.size > LARGEST_UPLOAD) throw new Error(`${file.name}: is past the limit of 200 MB; split it`);
  const options = { method: "POST", body: file };
  return (await request(`uploads/${path}`, { name: file.name, ...query }, options)).json();
}

export async function download(path, query = {}) {
  tell("Preparing the download…", { fades: false });
  await settled();
  const response = await request(path, query).finally(() => tell(""));
  const [, encoded, name] = /filename(\*=utf-8'')?=?"?([^"]+)/.exec(response.headers.get("Content-Disposition"));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = encoded ? decodeURIComponent(name) : name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
