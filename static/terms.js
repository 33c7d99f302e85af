// Arrow keys walk the tree as they do in a file manager. Tab and Enter work without this script.
const ROW = ".grove .name, .grove .more a";

const visibleRows = () =>
  [...document.querySelectorAll(ROW)].filter((row) => !row.closest("details:not([open])"));

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const find = document.getElementById("find");
  const item = event.target.closest(".grove li");
  if (!item && !(event.target === find && event.key === "ArrowDown")) return;

  const rows = visibleRows();
  const at = rows.indexOf(item?.querySelector(ROW));
  const branch = item?.querySelector(":scope > details");
  const moves = {
    ArrowDown: () => rows[at + 1]?.focus(),
    ArrowUp: () => (rows[at - 1] ?? find).focus(),
    Home: () => rows[0].focus(),
    End: () => rows.at(-1).focus(),
    ArrowRight: () => {
      if (branch?.open) rows[at + 1]?.focus();
      else if (branch) branch.open = true;
    },
    ArrowLeft: () => {
      if (branch?.open) branch.open = false;
      else item.parentElement.closest("li")?.querySelector(ROW).focus();
    },
  };
  if (!Object.hasOwn(moves, event.key)) return;
  event.preventDefault();
  moves[event.key]();
});

// "More" is replaced by the rows it loads, and the first of them takes its focus.
let focusedRow = -1;
document.addEventListener("htmx:beforeSwap", () => {
  focusedRow = visibleRows().indexOf(document.activeElement);
});
document.addEventListener("htmx:afterSettle", () => {
  if (document.activeElement === document.body) visibleRows()[focusedRow]?.focus();
});
