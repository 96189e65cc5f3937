// The choices of outcome keep the model and domain that are selected, whether or not Filter was pressed.
function carrySelection() {
  for (const link of document.querySelectorAll(".pills a")) {
    const address = new URL(link.href);
    for (const { name, value } of document.querySelectorAll(".filters select")) {
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    link.href = address;
  }
}
addEventListener("change", carrySelection);
// After Back, the browser restores the selection just after this event, and fires no change.
addEventListener("pageshow", () => setTimeout(carrySelection));
