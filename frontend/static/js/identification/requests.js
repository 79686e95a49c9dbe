// What these pages ask of the API, and how they name its answers.

import { api, ApiError, followJob } from "../api.js";
import { toast } from "../dom.js";

/** As `api`, but waits out an answer that only says "ask again after this job". */
export async function whenReady(path, body) {
  for (;;) {
    const answer = await api(path, body);
    if (!answer.detail) return answer;
    await followJob(answer.job);
  }
}

/** Wraps an async function so that only its latest call gives a result; the others give null. */
export function latestOnly(ask) {
  let latest = 0;
  return async (...given) => {
    const call = ++latest;
    const answer = await ask(...given);
    return call === latest ? answer : null;
  };
}

export function report(error) {
  if (!(error instanceof ApiError)) throw error;
  toast(error.message, "bad");
}

export const strideOf = (recording) => api(`recordings/${recording}/stride/`);

export const clusterTitle = (number, name) => name || `Cluster ${number}`;

export const percent = (share) => `${Number((100 * share).toPrecision(2))}%`;
