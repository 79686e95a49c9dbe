// A page is drawn before its modules have run. Until then a button would do nothing, and a form
// would be sent by the browser with its fields in the address. So this script, which is no module
// and runs first, holds what the person does and repeats it when the modules are listening.

{
  const loading = new AbortController();
  const changed = new Set();
  let lastAction;

  const hold = (type, selector, keep) =>
    addEventListener(
      type,
      (event) => {
        const target = event.target.closest?.(selector);
        if (!target) return;
        event.preventDefault();
        event.stopImmediatePropagation();
        keep(target);
      },
      { capture: true, signal: loading.signal },
    );

  hold("change", "input, select", (field) => changed.add(field));
  hold("click", "button, a[data-download]", (control) => (lastAction = () => control.click()));
  hold("submit", "form", (form) => (lastAction = () => form.requestSubmit()));

  addEventListener("DOMContentLoaded", () => {
    loading.abort();
    for (const field of changed) field.dispatchEvent(new Event("change", { bubbles: true }));
    lastAction?.();
  });
}
