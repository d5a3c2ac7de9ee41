
// Lights every part of a script that stands for the same blocks as the part under the pointer.
const numbersOf = (part) => part.dataset.blocks.split(" ").filter(Boolean);

function light(event) {
  for (const part of document.querySelectorAll(".lit")) part.classList.remove("lit");
  const chosen = event.target.closest("[data-blocks]");
  if (!chosen) return;
  const numbers = numbersOf(chosen);
  for (const part of chosen.closest("article").querySelectorAll("[data-blocks]")) {
    if (numbersOf(part).some((number) => numbers.includes(number))) part.classList.add("lit");
  }
}

document.addEventListener("pointerover", light);
document.addEventListener("click", light);
