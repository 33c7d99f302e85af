// Step through the matches in this part without loading it again. The links lead to the others.
const bar = document.querySelector("#matches");

function show(number) {
  const mark = document.getElementById(`match-${number}`);
  if (!mark) return false;
  document.querySelector("mark.current")?.classList.remove("current");
  mark.classList.add("current");
  mark.scrollIntoView({ block: "center" });
  const total = Number(bar.dataset.total);
  bar.querySelector("output").textContent = `Match ${number.toLocaleString("en")} of ${total.toLocaleString("en")}`;
  const steps = { prev: number - 1 || total, next: (number % total) + 1 };
  for (const link of bar.querySelectorAll("a[rel]")) {
    const address = new URL(link.href);
    address.searchParams.set("match", steps[link.rel]);
    link.href = address;
  }
  return true;
}

bar?.addEventListener("click", (event) => {
  const link = event.target.closest("a[rel]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const address = link.href;
  if (show(Number(new URL(address).searchParams.get("match")))) {
    event.preventDefault();
    history.replaceState(null, "", address);
  }
});
