// Ticks last while pages of results and searches replace each other. The bar counts them.
const ticked = new Set();
const bar = document.getElementById("ticked");
const boxes = () => [...document.querySelectorAll('.tick[form="ticked"]')];

function show() {
  const elsewhere = new Set(ticked);
  for (const box of boxes()) box.checked = elsewhere.delete(box.value);
  const unseen = { type: "checkbox", className: "tick", name: "key", checked: true, hidden: true };
  const inputs = [...elsewhere].map((value) => Object.assign(document.createElement("input"), unseen, { value }));
  bar.querySelector("output").replaceChildren(`${ticked.size} ticked`, ...inputs);
}

function read() {
  for (const box of boxes()) box.checked ? ticked.add(box.value) : ticked.delete(box.value);
  show();
}

document.addEventListener("change", ({ target }) => target.matches(".tick") && read());
document.addEventListener("htmx:afterSwap", show);
addEventListener("pageshow", read);
bar.querySelector("[data-untick]").addEventListener("click", () => {
  ticked.clear();
  show();
});
