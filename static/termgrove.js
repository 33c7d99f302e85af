// htmx leaves the page as it is when a request fails, so say what happened.
const failure = document.getElementById("failure");

function showFailure(message) {
  failure.textContent = message;
  failure.hidden = false;
  failure.scrollIntoView({ block: "nearest" });
}

document.addEventListener("htmx:afterSwap", () => (failure.hidden = true));
document.addEventListener("htmx:sendError", () =>
  showFailure("The site cannot be reached. Check the connection and try again."),
);
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  showFailure(page.getElementById("problem")?.textContent ?? `The request failed (${xhr.status}).`);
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
