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

// Controls that need no button when there is a script to submit them.
document.documentElement.classList.add("js");
document.addEventListener("change", ({ target }) => target.closest("[data-live]")?.requestSubmit());

// After the explorer is replaced: say what is shown, and bring new results into view.
document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  if (target.id !== "explorer") return;
  const results = document.getElementById("results");
  document.getElementById("announcement").textContent =
    document.getElementById("summary")?.textContent ?? "";
  document.querySelector(".why")?.scrollIntoView({ block: "nearest" });
  if (!results || detail.requestConfig.elt.id.startsWith("why-")) return;
  if (document.activeElement === document.body) results.focus({ preventScroll: true });
  const { top } = results.getBoundingClientRect();
  const chose = detail.requestConfig.elt.matches(".name, .treemap a");
  if (top < 0 || (chose && top > innerHeight * 0.7)) results.scrollIntoView();
});

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-save-picture]")) return;
  const drawing = new XMLSerializer().serializeToString(document.querySelector(".treemap"));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(drawing)}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [image.width * 3, image.height * 3];
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const link = document.createElement("a");
  [link.href, link.download] = [canvas.toDataURL(), "categories.png"];
  link.click();
});
