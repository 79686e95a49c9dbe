// Shows, before anything is sent, the labels that a rule gives to a few of the paths.

import { api, ApiError } from "../api.js";
import { element } from "../dom.js";

const SHOWN = 5;
const CLUTTER = /(^|\/)(\.|__MACOSX)|\/$/;
const ZIP_TAIL_BYTES = 1 << 18;
const ENTRY = { signature: 0x504b0102, nameLengthAt: 28, nameAt: 46 };

/** A few paths from all over the upload, looking inside the first zips. */
export async function samplePaths(files) {
  const isZip = ({ path }) => /\.zip$/i.test(path);
  const zipped = await Promise.all(files.filter(isZip).slice(0, SHOWN).map(({ file }) => namesInZip(file)));
  const paths = [...files.filter((one) => !isZip(one)).map(({ path }) => path), ...zipped.flat()].filter((path) => !CLUTTER.test(path));
  const step = Math.ceil(paths.length / SHOWN);
  return paths.filter((_, index) => index % step === 0);
}

/** A zip lists its members at its end, so there is no need to read the rest. */
async function namesInZip(file) {
  const tail = new DataView(await file.slice(-ZIP_TAIL_BYTES).arrayBuffer());
  const names = [];
  for (let at = 0; at + ENTRY.nameAt < tail.byteLength; at++) {
    if (tail.getUint32(at) !== ENTRY.signature) continue;
    const start = at + ENTRY.nameAt;
    const length = Math.min(tail.getUint16(at + ENTRY.nameLengthAt, true), 500);
    names.push(new TextDecoder().decode(tail.buffer.slice(start, start + length)));
  }
  return names;
}

/** Resolves to a table, or to the reason why the rule is no good. */
export async function previewOf(study, rule, paths) {
  try {
    const labels = await api(`studies/${study}/label-preview/`, { labels: rule, paths });
    const fields = [...new Set(["walker", ...Object.values(labels).flatMap(Object.keys)])];
    const row = (tag, cells) => element("tr", {}, ...cells.map((text) => element(tag, { className: "label" }, text)));
    return element(
      "table",
      {},
      element("thead", {}, row("th", ["For example", ...fields.map((field) => field[0].toUpperCase() + field.slice(1))])),
      element("tbody", {}, ...paths.map((path) => row("td", [path, ...fields.map((field) => labels[path]?.[field] ?? "–")]))),
    );
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return element("p", { className: "notice" }, error.message);
  }
}
