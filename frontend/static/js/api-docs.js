// Swagger UI, in the portal's frame and theme, calling the API with the person's session.

import { csrfHeader } from "./api.js";
import { isDark, onThemeChange } from "./theme.js";

const reference = document.getElementById("reference");
const followTheme = () => document.documentElement.classList.toggle("dark-mode", isDark());

followTheme();
onThemeChange(followTheme);
window.SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  validatorUrl: null,
  defaultModelsExpandDepth: -1,
  defaultModelRendering: "model",
  syntaxHighlight: false,
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, ...csrfHeader() } }),
});
