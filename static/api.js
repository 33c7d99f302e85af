// Starts Swagger UI, and gives it the names and focus stops that it leaves out.
const page = document.getElementById("swagger-ui");

SwaggerUIBundle({
  domNode: page,
  url: page.dataset.url,
  validatorUrl: null,
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false, // a search answers with too much JSON to colour
  requestInterceptor(request) {
    if (page.dataset.csrf && request.method !== "GET") request.headers["X-CSRFToken"] = page.dataset.csrf;
    return request;
  },
});

const missing = [
  [".copy-to-clipboard button", "aria-label", "Copy"],
  ["textarea", "aria-label", "Request body"],
  ["pre.microlight, pre.curl", "tabindex", "0"],
];
new MutationObserver(() => {
  for (const [selector, name, value] of missing) {
    for (const element of page.querySelectorAll(selector)) element.setAttribute(name, value);
  }
  for (const row of page.querySelectorAll("[data-param-name]")) {
    for (const field of row.querySelectorAll("input, select")) field.ariaLabel = row.dataset.paramName;
  }
}).observe(page, { childList: true, subtree: true });

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.onchange();
