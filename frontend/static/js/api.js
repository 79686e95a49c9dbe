// The pages' way to the REST API.

import { element } from "./dom.js";

const ROOT = "/api/v1/";
const POLL_MS = 500;

/** A refusal or a failed job, with a message fit to show. */
export class ApiError extends Error {}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const csrfHeader = () => ({ "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content });

/** `api("studies/", {name})` posts, `api("jobs/3/")` gets. `body` may be a FormData. */
export async function api(path, body, method = body ? "POST" : "GET") {
  const headers = { Accept: "application/json", ...csrfHeader() };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await request(path, { method, headers, body });
  return response.status === 204 ? null : response.json();
}

/** All pages of a list, whose `path` has a query. */
export async function everyRow(path, page = 1) {
  const { results, next } = await api(`${path}&page_size=1000&page=${page}`);
  return next ? results.concat(await everyRow(path, page + 1)) : results;
}

/** Saves a file from the API. Unlike a plain link, it can show a refusal in the page. */
export async function download(path) {
  const response = await request(path);
  const [, name] = response.headers.get("Content-Disposition").match(/filename\*?=(?:utf-8''|")([^"]*)/);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: decodeURIComponent(name.replace(/%(?![\dA-F]{2})/g, "%25")) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Posts a FormData, and tells `onProgress` the share that is sent. Aborting `signal` stops it. */
export async function upload(path, body, onProgress, signal) {
  const sending = new XMLHttpRequest(); // fetch cannot tell how far it has got
  sending.open("POST", ROOT + path);
  for (const header of Object.entries(csrfHeader())) sending.setRequestHeader(...header);
  sending.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
  signal.addEventListener("abort", () => sending.abort());
  const ended = new Promise((resolve) => (sending.onloadend = resolve));
  sending.send(body);
  await ended;
  // With no answer the status is 0, which Response refuses: so it fails as fetch does.
  if (!signal.aborted) await accepted(ended.then(() => new Response(sending.response, { status: sending.status })));
}

const request = (path, options) => accepted(fetch(path.startsWith("/") ? path : ROOT + path, options));

async function accepted(answering) {
  const response = await answering.catch(() => {
    throw new ApiError("The portal does not answer. Check that it is running, then try again.");
  });
  if (response.ok) return response;
  if (response.status === 401) throw new ApiError("You are signed out. Reload the page to sign in.");
  const errors = await response.json().catch(() => null);
  throw new ApiError(sentences(errors).join("\n") || `The portal answered with error ${response.status}.`);
}

/** Resolves to the job once it has succeeded; throws if it fails or is cancelled. */
export async function followJob(id, onProgress = () => {}) {
  for (let wait = 100; ; wait = Math.min(2 * wait, POLL_MS)) {
    const job = await api(`jobs/${id}/`);
    onProgress(job);
    if (job.state === "succeeded") return job;
    if (job.state === "failed") throw new ApiError(job.error);
    if (job.state === "cancelled") throw new ApiError("The job was cancelled.");
    await pause(wait);
  }
}

/** The API's nested errors as lines, each led by the field that it is about. */
function sentences(errors, field = "") {
  if (errors === null) return [];
  if (Array.isArray(errors)) return errors.flatMap((error) => sentences(error, field));
  if (typeof errors === "object") {
    return Object.entries(errors).flatMap(([name, error]) =>
      sentences(error, /^(detail|non_field_errors|\d+)$/.test(name) ? field : name),
    );
  }
  const text = field ? `${field.replaceAll("_", " ")}: ${errors}` : String(errors);
  return [text.charAt(0).toUpperCase() + text.slice(1)];
}
