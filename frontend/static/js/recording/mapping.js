// The mapping editor: which of the file's joints stand for each landmark, tried out in the 3D view.

import { attempt } from "../actions.js";
import { api, followJob } from "../api.js";
import { element, pageData } from "../dom.js";

const byId = (id) => document.getElementById(id);
const titleOf = (landmark) => landmark[0].toUpperCase() + landmark.slice(1).replace("_", " ");

export function connectMappingEditor(recording, viewer, body, clock, restoreLayers) {
  const form = byId("mapping");
  const { joints, landmarks: original } = body.skeleton;
  const hovered = element("span", { className: "badge joint-name", hidden: true });
  const rows = new Map();
  let mapping, changed, current;

  function setOpen(isOpen) {
    form.hidden = !isOpen;
    byId("aside").hidden = isOpen;
    hovered.hidden = true;
    mapping = Object.fromEntries(pageData("landmark-names").map((name) => [name, Object.keys(original[name] ?? {})]));
    changed = { ...recording.overrides.mapping };
    body.map(original);
    if (isOpen) {
      clock.pause();
      body.show("both");
      for (const name of Object.keys(mapping)) rows.set(name, rowOf(name));
      byId("landmarks").replaceChildren(...rows.values());
      form.querySelector("select").focus({ preventScroll: true });
      viewer.stage.scrollIntoView({ block: "nearest" });
    } else {
      body.highlight([]);
      restoreLayers();
      byId("edit-mapping").focus();
    }
  }

  function rowOf(name) {
    const id = `landmark-${name}`;
    const onchange = ({ target }) => toggle(name, joints[target.selectedIndex - 1]);
    const list = element("select", { id, onchange }, new Option("Add"), ...joints.map((joint) => new Option(joint)));
    const chips = mapping[name].map((joint) =>
      element("button", { type: "button", className: "small", ariaLabel: `Remove ${joint}`, onclick: () => toggle(name, joint) }, `${joint} ×`),
    );
    const row = element("li", {}, element("label", { htmlFor: id }, titleOf(name)), element("div", { className: "row" }, ...chips, list));
    row.addEventListener("focusin", () => choose(name));
    return row;
  }

  function choose(name) {
    current = name;
    for (const [other, row] of rows) row.ariaCurrent = other === name || null;
    body.highlight(mapping[name]);
  }

  function toggle(name, joint) {
    const chosen = mapping[name].includes(joint) ? mapping[name].filter((other) => other !== joint) : [...mapping[name], joint];
    mapping[name] = changed[name] = chosen;
    const edited = Object.entries(changed).map(([landmark, some]) => [landmark, Object.fromEntries(some.map((one) => [one, 1 / some.length]))]);
    body.map({ ...original, ...Object.fromEntries(edited) });
    const row = rowOf(name);
    rows.get(name).replaceWith(row);
    rows.set(name, row);
    row.querySelector("select").focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }

  async function apply() {
    const name = byId("mapping-name").value.trim();
    const { job } = await api(`studies/${recording.study_id}/overrides/`, { recordings: [recording.id], mapping: changed });
    await followJob(job);
    if (name) await api("mappings/", { study: recording.study_id, name, joints, mapping: changed });
    location.reload();
  }

  const { stage } = viewer;
  let pressed;
  stage.append(hovered);
  stage.addEventListener("pointerdown", (event) => (pressed = event));
  stage.addEventListener("pointermove", (event) => {
    if (form.hidden) return;
    hovered.textContent = viewer.jointAt(body, event);
    hovered.hidden = !hovered.textContent;
  });
  stage.addEventListener("click", (event) => {
    const wasDragged = Math.hypot(event.clientX - pressed?.clientX, event.clientY - pressed?.clientY) > 4;
    const joint = !form.hidden && !wasDragged && viewer.jointAt(body, event);
    if (joint) toggle(current, joint);
  });

  byId("edit-mapping").disabled = false;
  byId("edit-mapping").addEventListener("click", () => setOpen(true));
  byId("close-mapping").addEventListener("click", () => setOpen(false));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, apply);
  });
}
