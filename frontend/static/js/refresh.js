// Keeps parts of a page current by asking the server for the same page again.
//
//   id="x" data-region   is replaced on refresh(), if the server's version of it has changed
//   data-poll            anywhere in the page: refresh every second, for as long as it is there

import { pause } from "./api.js";
import { keepSorting } from "./tables.js";

const POLL_MS = 1000;
const served = new WeakMap();
let timer;
let latest = 0;

const regions = () => document.querySelectorAll("[data-region]");

export async function refresh() {
  const request = ++latest;
  const html = await fetch(location.href)
    .then((response) => (response.status < 500 ? response.text() : ""))
    .catch(() => ""); // the portal may be restarting: the next poll tries again
  // A control that is swapped while it is pressed never gets its click.
  while (document.querySelector("[data-region]:active")) await pause(50);
  if (request !== latest) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  if (html && !page.querySelector("[data-region]")) return location.reload(); // signed out, or erased
  for (const region of regions()) {
    const fresh = page.getElementById(region.id);
    if (fresh && fresh.outerHTML !== served.get(region)) replace(region, fresh);
  }
  document.dispatchEvent(new Event("refreshed"));
  schedule();
}

/** Swaps a region, keeping what the person ticked, opened, sorted and focused in it. */
function replace(region, fresh) {
  served.set(fresh, fresh.outerHTML);
  const twin = (node) => node.id && fresh.querySelector(`#${CSS.escape(node.id)}`);
  for (const box of region.querySelectorAll("input:checked")) if (twin(box)) twin(box).checked = true;
  for (const details of region.querySelectorAll("details")) if (twin(details)) twin(details).open = details.open;
  keepSorting(region, fresh);
  const focusable = (parent) => [...parent.querySelectorAll("a, button, input, summary, [tabindex]")];
  const focused = focusable(region).indexOf(document.activeElement);
  region.replaceWith(fresh);
  focusable(fresh)[focused]?.focus({ preventScroll: true });
}

function schedule() {
  clearTimeout(timer);
  if (document.querySelector("[data-poll]") && !document.hidden) timer = setTimeout(refresh, POLL_MS);
}

for (const region of regions()) served.set(region, region.outerHTML);
document.addEventListener("visibilitychange", schedule);
schedule();
