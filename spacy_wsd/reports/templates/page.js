"use strict";
// Text is only ever moved as text: nothing here writes HTML.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const plain = (text) => text.normalize("NFKC").toLowerCase();
const tip = document.getElementById("tip");
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// The links are in the order of the sections.
function showSection(event) {
  const links = all("nav a");
  const sections = all("section");
  const current = Math.max(0, links.findIndex((link) => link.hash === location.hash));
  sections.forEach((section, n) => (section.hidden = n !== current));
  links.forEach((link, n) => (link.ariaCurrent = n === current ? "page" : null));
  hideTip();
  if (event) sections[current].querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function setUpConcordance(card) {
  const [text, sense, order] = all("input, select", card);
  const body = card.querySelector("tbody");
  const rows = [...body.rows].map((row) => {
    const [before, after, , score] = [...row.cells].map((cell) => cell.textContent);
    return {
      row,
      text: plain(`${before}${after} ${row.dataset.lemmas}`),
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
    card.querySelector("output").textContent = `${kept.length} / ${rows.length}`;
  }
  card.addEventListener("input", update);
  card.addEventListener("change", update);
  // After Back, the browser refills the controls late and without an event.
  addEventListener("pageshow", () => setTimeout(update));
  card.querySelector(".filters").hidden = false;
  update();
}

function hideTip() {
  tip.hidden = true;
  for (const path of all(".near")) path.removeAttribute("d");
}

function showTip(dot) {
  const { before, word, after, note } = dot.dataset;
  tip.replaceChildren(before, element("mark", word, dot.classList[0]), after, element("small", note));
  tip.hidden = false;
  const { left, top, bottom } = dot.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = tip;
  const widest = document.documentElement.clientWidth - width - 8;
  tip.style.left = `${scrollX + Math.max(8, Math.min(left - width / 2, widest))}px`;
  tip.style.top = `${scrollY + (top > height + 16 ? top - height - 8 : bottom + 8)}px`;
}

function setUpGraph(svg) {
  const dots = all("circle", svg);
  const edges = svg.dataset.edges.split(" ").filter(Boolean).map((edge) => edge.split("-").map((n) => dots[n]));
  const at = (dot) => `${dot.getAttribute("cx")} ${dot.getAttribute("cy")}`;
  const draw = (name, some) =>
    svg.querySelector(name).setAttribute("d", some.map(([a, b]) => `M${at(a)}L${at(b)}`).join(""));
  draw(".edges", edges);
  svg.append(...dots.filter((dot) => !dot.classList.contains("guess"))); // labelled ones on top
  // The graph is one stop for Tab, and the arrow keys go through its dots from left to right.
  const across = dots.toSorted((a, b) => a.getAttribute("cx") - b.getAttribute("cx"));
  across.forEach((dot, n) => {
    const show = () => {
      showTip(dot);
      draw(".near", edges.filter((edge) => edge.includes(dot)));
    };
    const { before, word, after, note } = dot.dataset;
    Object.assign(dot, { tabIndex: n ? -1 : 0, role: "img", ariaLabel: `${before}${word}${after} ${note}` });
    for (const name of ["mouseenter", "focus", "click"]) dot.addEventListener(name, show);
    for (const name of ["mouseleave", "blur"]) dot.addEventListener(name, hideTip);
    dot.addEventListener("keydown", (event) => {
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      const next = across.at((n + STEPS[event.key]) % across.length);
      for (const other of across) other.tabIndex = other === next ? 0 : -1;
      next.focus();
    });
  });
}

all(".concordance").forEach(setUpConcordance);
all("svg").forEach(setUpGraph);
addEventListener("hashchange", showSection);
addEventListener("pointerdown", hideTip);
addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
addEventListener("beforeprint", () => all("details").forEach((details) => (details.open = true)));
showSection();
