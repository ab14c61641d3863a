const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const textOf = (element) => fold([...element.querySelectorAll(".searched")].map((part) => part.textContent).join(" "));
const cards = [...document.querySelectorAll("article")].map((card) => ({ card, text: textOf(card) }));

document.getElementById("search").addEventListener("input", (event) => {
  const terms = fold(event.target.value).split(/\s+/).filter(Boolean);
  const matching = cards.filter(({ text }) => terms.every((term) => text.includes(term)));
  const numbers = new Set(matching.map(({ card }) => card.dataset.topic));
  for (const element of document.querySelectorAll("[data-topic]")) {
    const match = numbers.has(element.dataset.topic);
    if (element.closest("#map")) element.classList.toggle("faded", !match);
    else element.hidden = !match;
  }
  for (const details of document.querySelectorAll("article details")) {
    details.open = terms.some((term) => textOf(details).includes(term));
  }
  document.getElementById("found").textContent = terms.length ? `${numbers.size} of ${cards.length} topics match.` : "";
});

for (const circle of document.querySelectorAll("#map a")) {
  circle.addEventListener("pointerenter", () => {
    document.getElementById("pointed").textContent = circle.querySelector("title").textContent;
  });
}
