"use strict";
// Text is only ever moved as text: nothing here writes HTML.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const plain = (text) => text.normalize("NFKC").toLowerCase();

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function showSection() {
  const sections = all("section");
  const current = sections.find((section) => "#" + section.id === location.hash) ?? sections[0];
  for (const section of sections) section.hidden = section !== current;
  for (const link of all("nav a")) link.ariaCurrent = link.hash === "#" + current.id ? "page" : null;
  scrollTo(0, 0);
}

function setUpConcordance(card) {
  const [text, sense, order] = all("input, select", card);
  const body = card.querySelector("tbody");
  const rows = [...body.rows].map((row) => {
    const [before, after, , score] = [...row.cells].map((cell) => cell.textContent);
    row.title = before + after;
    return {
      row,
      text: plain(before + after),
      sense: Number(row.dataset.sense),
      before: [...before].reverse().join(""),
      after,
      score,
    };
  });
  function update() {
    const parts = plain(text.value).split(/\s+/);
    const key = order.value;
    const kept = rows
      .filter((one) => parts.every((part) => one.text.includes(part)))
      .filter((one) => !sense.value || one.sense === Number(sense.value))
      .sort((a, b) => (a[key] > b[key]) - (a[key] < b[key]));
    body.replaceChildren(...kept.map((one) => one.row));
    card.querySelector("output").textContent = `${kept.length} of ${rows.length} rows`;
  }
  card.addEventListener("input", update);
  card.addEventListener("change", update);
  card.querySelector(".filters").hidden = false;
  update();
}

function setUpGraph(svg) {
  const tip = document.getElementById("tip");
  const dots = all("circle", svg);
  const edges = svg.dataset.edges.split(" ").filter(Boolean).map((edge) => edge.split("-").map((n) => dots[n]));
  const at = (dot) => `${dot.getAttribute("cx")} ${dot.getAttribute("cy")}`;
  const draw = (name, some) =>
    svg.querySelector(name).setAttribute("d", some.map(([a, b]) => `M${at(a)}L${at(b)}`).join(""));
  draw(".edges", edges);
  svg.append(...dots.filter((dot) => !dot.classList.contains("guess"))); // labelled ones on top
  for (const dot of dots) {
    dot.addEventListener("mouseenter", () => {
      const { before, word, after, note } = dot.dataset;
      tip.replaceChildren(before, element("mark", word, dot.classList[0]), after, element("small", note));
      tip.hidden = false;
      const { left, top, bottom } = dot.getBoundingClientRect();
      const { offsetWidth: width, offsetHeight: height } = tip;
      const widest = document.documentElement.clientWidth - width - 8;
      tip.style.left = `${Math.max(8, Math.min(left - width / 2, widest))}px`;
      tip.style.top = `${top > height + 16 ? top - height - 8 : bottom + 8}px`;
      draw(".near", edges.filter((edge) => edge.includes(dot)));
    });
    dot.addEventListener("mouseleave", () => {
      tip.hidden = true;
      draw(".near", []);
    });
  }
}

all(".concordance").forEach(setUpConcordance);
all("svg").forEach(setUpGraph);
addEventListener("hashchange", showSection);
showSection();
