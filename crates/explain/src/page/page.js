"use strict";
const { fragments, slots } = JSON.parse(document.getElementById("data").textContent);
const fields = [...document.querySelectorAll(".secret [type=number]")];

function show() {
  const wrong = fields.find((field) => !field.validity.valid);
  document.getElementById("refusal").textContent = wrong
    ? `${wrong.id}'s secret must be a whole number from 0 to ${wrong.max}.`
    : "";
  if (wrong) return;
  const [alice, bob] = fields.map((field) => field.valueAsNumber);
  for (const element of document.querySelectorAll("[data-slot]")) {
    const [strides, values] = slots[element.dataset.slot];
    const value = values[alice * strides[0] + bob * strides[1]];
    element.innerHTML = value.map((index) => fragments[index]).join("");
  }
}

for (const secret of document.querySelectorAll(".secret")) {
  const inputs = [...secret.querySelectorAll("input")];
  for (const input of inputs) {
    input.disabled = false;
    input.addEventListener("input", () => {
      if (input.validity.valid) inputs.find((other) => other !== input).value = input.valueAsNumber;
      show();
    });
  }
}

// A vertex of a large graph is too small for a finger, so a click chooses the nearest.
for (const figure of document.querySelectorAll(".whole")) {
  const vertices = [...figure.querySelectorAll(".vertex")];
  figure.querySelector("svg").addEventListener("click", ({ clientX, clientY }) => {
    const distances = vertices.map((vertex) => {
      const { x, y, width, height } = vertex.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    });
    const chosen = vertices[distances.indexOf(Math.min(...distances))];
    const parts = (vertex) => vertex.firstChild.textContent.slice("j = ".length).split(" leads to ");
    const neighbours = parts(chosen)[1].split(", ");
    for (const vertex of vertices) {
      vertex.classList.toggle("chosen", vertex === chosen);
      vertex.classList.toggle("next", vertex !== chosen && neighbours.includes(parts(vertex)[0]));
    }
    figure.querySelector("figcaption").textContent = chosen.firstChild.textContent;
  });
}
