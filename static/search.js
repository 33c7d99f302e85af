// The search page, and the page for a reader's own list.
const phone = matchMedia("(max-width: 46rem)");
const all = (selector) => [...document.querySelectorAll(selector)];

// A new explorer replaces the old, but its boxes stay open, and scrolled, as they were.
let offsets = new Map();
let opened = new Map();

function restoreBoxes() {
  for (const box of all("#filters details")) box.open = opened.get(box.dataset.field) ?? !phone.matches;
  for (const box of all("[data-keep-scroll]")) box.scrollTop = offsets.get(box.dataset.keepScroll) ?? 0;
}

restoreBoxes();
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "explorer") return;
  const isNewQuery = detail.requestConfig.elt.matches(".query");
  const scrolled = isNewQuery ? [] : all("[data-keep-scroll]");
  offsets = new Map(scrolled.map((box) => [box.dataset.keepScroll, box.scrollTop]));
  opened = new Map(all("#filters details").map((box) => [box.dataset.field, box.open]));
});
document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "explorer" && restoreBoxes());

// After the explorer is replaced: say what is shown, and bring new results into view.
document.addEventListener("htmx:afterSettle", ({ target, detail }) => {
  if (target.id !== "explorer") return;
  const results = document.getElementById("results");
  document.getElementById("announcement").textContent =
    document.getElementById("summary")?.textContent ?? "";
  document.querySelector(".why")?.scrollIntoView({ block: "nearest" });
  if (!results || detail.requestConfig.elt.matches("[id^=why-], .more-values")) return;
  if (document.activeElement === document.body) results.focus({ preventScroll: true });
  const { top } = results.getBoundingClientRect();
  const chose = detail.requestConfig.elt.matches(".name, .treemap a");
  if (top < 0 || (chose && top > innerHeight * 0.7)) results.scrollIntoView();
});

// A list is a paste or a file: the later one takes the place of the other.
document.addEventListener("input", ({ target }) => {
  const other = { id_pasted: "id_file", id_file: "id_pasted" }[target.id];
  if (other && target.value) document.getElementById(other).value = "";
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
