// Light and dark, for what is drawn rather than styled.

const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const listeners = new Set();
const resolved = new Map();

/** A token of tokens.css, such as "--left", as the theme has it now. Other colours pass through. */
export function colour(token) {
  if (!token.startsWith("--")) return token;
  if (!resolved.has(token)) {
    const probe = document.head;
    probe.style.color = `var(${token})`;
    resolved.set(token, getComputedStyle(probe).color);
  }
  return resolved.get(token);
}

/** The same, see-through. */
export const translucent = (token, alpha) => colour(token).replace("rgb(", "rgba(").replace(")", `, ${alpha})`);

/** Calls `draw` with the light theme's colours, as a figure for print needs. */
export function inLightTheme(draw) {
  document.head.style.colorScheme = "light";
  resolved.clear();
  const result = draw();
  document.head.style.colorScheme = "";
  resolved.clear();
  return result;
}

export function onThemeChange(listener) {
  listeners.add(listener);
}

export const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches);

export function switchTheme() {
  root.dataset.theme = isDark() ? "light" : "dark";
  // A cookie lets the server send the next page in this theme, with no flash of the other.
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
  announce();
}

function announce() {
  resolved.clear();
  for (const listener of listeners) listener();
}

systemIsDark.addEventListener("change", announce);
