// htmx leaves the page as it is when a request fails, so say what happened.
const failure = document.getElementById("failure");

let failedTarget = null;

function showFailure(message, target) {
  failedTarget = target?.id;
  failure.textContent = message;
  failure.hidden = false;
  failure.scrollIntoView({ block: "nearest" });
}

// Completions and progress bars come by themselves, and mend nothing but their own failure.
document.addEventListener("htmx:afterSwap", ({ detail: { target, requestConfig } }) => {
  const wasAsked = ["click", "submit"].includes(requestConfig?.triggeringEvent?.type);
  if (wasAsked || target?.id === failedTarget) failure.hidden = true;
});
document.addEventListener("htmx:sendError", ({ detail: { target } }) =>
  showFailure("The site cannot be reached. Check the connection and try again.", target),
);
document.addEventListener("htmx:responseError", ({ detail: { xhr, target } }) => {
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  const problem = page.getElementById("problem")?.textContent;
  showFailure(problem ?? `The request failed (${xhr.status}).`, target);
});

// An open menu closes on a click elsewhere, or on Escape.
document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
});
document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

// Controls that need no button when there is a script to submit them.
document.documentElement.classList.add("js");
document.addEventListener("change", ({ target }) => target.closest("[data-live]")?.requestSubmit());
