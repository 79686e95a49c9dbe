// Splits an upload into requests, so that importing starts while the rest is still being sent.

import { ApiError } from "../api.js";

const USUAL_FILES = 500;
const USUAL_BYTES = 30 << 20; // the server holds this much in memory, and needs no file handle for each
const IMAGE = /\.(png|jpe?g|bmp|gif|tiff?|p[bgp]m|webp)$/i;

export const totalBytes = (files) => files.reduce((sum, { file }) => sum + file.size, 0);

export function inBatches(files, limits) {
  const batches = [];
  let bytes = Infinity;
  // A folder's images are one recording, so they must travel together.
  const wholes = Map.groupBy(files, ({ path }) => (IMAGE.test(path) ? path.slice(0, path.lastIndexOf("/") + 1) : path));
  for (const [path, whole] of wholes) {
    const size = totalBytes(whole);
    if (whole.length >= limits.files) throw new ApiError(`${path} has too many images to send one by one. Zip it first.`);
    if (size > limits.bytes) throw new ApiError(`${path} is over ${limits.bytes / 2 ** 30} GB. Split it, or use gait-portal ingest.`);
    if (bytes + size > USUAL_BYTES || batches.at(-1).length + whole.length > USUAL_FILES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1).push(...whole);
    bytes += size;
  }
  return batches;
}
