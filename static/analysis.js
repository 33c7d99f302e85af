// A table of many periods opens on the latest.
function showLatest() {
  const sheet = document.querySelector("[data-latest-last]");
  if (sheet && matchMedia("(min-width: 46rem)").matches) sheet.scrollLeft = sheet.scrollWidth;
}

showLatest();
document.addEventListener("htmx:afterSwap", showLatest);
