// The map of a study's recordings: its points, colours and legend.

import { followJob } from "../api.js";
import { count, element } from "../dom.js";
import { clusterTitle, whenReady } from "./requests.js";
import { Scatter } from "./scatter.js";

const SERIES = 6;
const HUES = 144;
const MOST_CAPTIONS = 40;
const GOLDEN_ANGLE_DEG = 137.508;
const NONE = { cluster: "No cluster", walker: "No label", site: "No site", sensor: "No sensor" };

export class WalkerMap {
  constructor(section, onChoose) {
    this.section = section;
    this.property = new URLSearchParams(location.search).get("colour");
    if (!Object.hasOwn(NONE, this.property)) this.property = "cluster";
    const describe = (point) => {
      const shown = new Set(["cluster", "walker", this.property].filter((name) => point[name]));
      return [...shown].map((name) => this.title(name, point[name])).join(" · ");
    };
    this.scatter = new Scatter(section, { describe, onChoose });
    this.buttons = section.querySelectorAll("[data-colour]");
    for (const button of this.buttons) button.addEventListener("click", () => this.#switchTo(button.dataset.colour));
  }

  async load() {
    const query = new URLSearchParams(location.search);
    query.set("kind", this.section.dataset.kind);
    for (;;) {
      const map = await whenReady(`studies/${this.section.dataset.study}/map/?${query}`);
      if (map.recording.length) this.#show(map);
      if (!map.job) return;
      await followJob(map.job);
    }
  }

  title(property, value) {
    if (!value) return NONE[property];
    const name = this.names[property]?.[value];
    return property === "cluster" ? clusterTitle(this.clusterNumbers[value], name) : (name ?? value);
  }

  #show(map) {
    const chosen = map.chosen && new Set(map.chosen);
    const columns = ["recording", "x", "y", ...Object.keys(NONE)];
    const points = map.recording.map((id, row) => ({
      ...Object.fromEntries(columns.map((name) => [name, map[name][row]])),
      isDim: Boolean(chosen && !chosen.has(id)),
    }));
    this.names = map.names;
    this.clusterNumbers = map.cluster_numbers;
    this.scatter.chosen = points.find((point) => point.recording === this.scatter.chosen?.recording);
    this.scatter.show(points);
    for (const button of this.buttons) button.hidden = !points.some((point) => point[button.dataset.colour]);
    this.#colour();
    const drawn = count(points.length, "recording") + (map.total > points.length ? ` of ${map.total.toLocaleString("en")}` : "");
    const fitting = chosen ? `, of which ${points.filter((point) => !point.isDim).length.toLocaleString("en")} fit the filters` : "";
    this.section.querySelector("[data-caption]").textContent = `${drawn}${fitting}. Near points walk alike; the directions mean nothing.`;
  }

  #switchTo(property) {
    const address = new URL(location);
    address.searchParams.set("colour", property);
    history.replaceState(null, "", address);
    document.querySelector("[name=colour]").value = this.property = property;
    this.#colour();
  }

  #colour() {
    const { property, scatter } = this;
    const groups = Map.groupBy(scatter.points, (point) => point[property] || null);
    const values = [...groups.keys()].filter(Boolean).sort((a, b) => (a < b ? -1 : 1));
    const isFew = values.length <= SERIES;
    const shade = (place) => (isFew ? `--series-${place + 1}` : `oklch(${0.58 + 0.07 * (place % 3)} 0.15 ${(place % HUES) * GOLDEN_ANGLE_DEG})`);
    const colours = new Map(values.map((value, place) => [value, shade(place)])).set(null, "--line-strong");
    scatter.paint((point) => (point.isDim ? "" : colours.get(point[property] || null)));

    const named = property === "cluster" ? values.filter((value) => this.names.cluster[value]) : [];
    scatter.captions = named.slice(0, MOST_CAPTIONS).map((value) => ({
      ...groups.get(value).reduce((top, point) => (point.y < top.y ? point : top)),
      text: this.title(property, value).slice(0, 24),
    }));

    const listed = [...(values.length <= 2 * SERIES ? values : []), ...(groups.has(null) ? [null] : [])];
    this.section.querySelector("[data-legend]").replaceChildren(...listed.map((value) => legendKey(this.title(property, value), colours.get(value))));
    for (const button of this.buttons) button.ariaPressed = button.dataset.colour === property;
  }
}

function legendKey(title, colour) {
  const key = element("span", { className: "key" }, title);
  key.style.setProperty("--key", colour.startsWith("--") ? `var(${colour})` : colour);
  return key;
}
