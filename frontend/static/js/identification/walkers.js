// The Walkers page: the map, and the walk that is chosen on it.

import { api } from "../api.js";
import { element, moment, toast } from "../dom.js";
import { WalkerMap } from "./map.js";
import { latestOnly, report, strideOf } from "./requests.js";
import { StridePlayer } from "./strides.js";

const section = document.getElementById("map");
// Until the clusters are found, a notice stands in the place of the totals.
if (section) explore();
else document.addEventListener("refreshed", () => document.querySelector("#totals.stats") && location.reload());

function explore() {
  const aside = document.getElementById("chosen");
  const part = (name) => aside.querySelector(`[data-${name}]`);
  const player = new StridePlayer(part("strides"));
  const fetchWalk = latestOnly((id) => Promise.all([api(`recordings/${id}/`), strideOf(id)]));
  const map = new WalkerMap(section, (point) => choose(point).catch(report));
  let [kept, current] = [null, null];

  async function choose(point) {
    const fetched = await fetchWalk(point.recording);
    if (!fetched) return;
    const [recording, stride] = fetched;
    current = { stride, label: recording.path };
    play();
    Object.assign(part("link"), { href: `/recordings/${recording.id}/`, textContent: recording.path });
    part("search").href = `/studies/${recording.study}/search/?recording=${recording.id}`;
    const facts = {
      Cluster: point.cluster && element("a", { href: `/clusters/${point.cluster}/` }, map.title("cluster", point.cluster)),
      Label: recording.walker_label,
      Site: recording.site_name,
      Sensor: recording.sensor,
      Recorded: recording.recorded_at && moment(recording.recorded_at),
    };
    const known = Object.entries(facts).filter(([, value]) => value);
    part("facts").replaceChildren(...known.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
    part("details").hidden = false;
  }

  const play = () => player.show(kept && kept !== current ? [kept, current] : [{ ...current, label: "" }]);

  part("keep").addEventListener("click", () => {
    kept = kept ? null : current;
    part("keep").ariaPressed = Boolean(kept);
    if (kept) toast("Now choose another point, and the two play side by side.");
    play();
  });

  let wasUpdating = isUpdating();
  document.addEventListener("refreshed", () => {
    if (wasUpdating && !isUpdating()) map.load().catch(report);
    wasUpdating = isUpdating();
  });
  map.load().catch(report);
}

function isUpdating() {
  return Boolean(document.querySelector("[data-poll]"));
}
