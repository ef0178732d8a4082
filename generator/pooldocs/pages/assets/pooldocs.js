// Links the tabs of a page: choosing a card in one set chooses it in all.
document.addEventListener("change", (event) => {
  const chosen = event.target.closest(".tabbed-set")?.querySelector(`label[for="${event.target.id}"]`);
  for (const label of chosen ? document.querySelectorAll(".tabbed-labels > label") : []) {
    if (label.textContent === chosen.textContent) document.getElementById(label.htmlFor).checked = true;
  }
});
