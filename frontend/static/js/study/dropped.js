// Files that were picked or dropped, each as {file, path}, with the folders that lead to it.

export const pickedFiles = (input) => [...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

export async function droppedFiles({ items }) {
  // The items lapse when the drop's handler returns, so they are read before anything is awaited.
  const sources = [...items].filter((item) => item.kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found = await Promise.all(sources.map((source) => (source instanceof File ? { file: source, path: source.name } : filesIn(source))));
  return found.flat();
}

async function filesIn(entry) {
  if (entry.isFile) return [{ file: await new Promise((...settle) => entry.file(...settle)), path: entry.fullPath.slice(1) }];
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const some = await new Promise((...settle) => reader.readEntries(...settle)); // at most 100 a call
    if (!some.length) return found.flat();
    found.push(...(await Promise.all(some.map(filesIn))));
  }
}
