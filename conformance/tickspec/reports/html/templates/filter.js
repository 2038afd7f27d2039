"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const box = document.getElementById("filter");
const words = box.querySelector("[type=search]");
const kind = box.querySelector("select");
const rules = all("[data-rule]").map((element) => ({ element, text: element.textContent.toLowerCase() }));

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const narrowed = wanted.length > 0 || kind.value !== "";
  for (const { element, text } of rules) {
    const isKind = ["", element.dataset.level, element.dataset.status].includes(kind.value);
    element.hidden = !(isKind && wanted.every((word) => text.includes(word)));
  }
  for (const group of all("[data-group]")) group.hidden = !group.querySelector("[data-rule]:not([hidden])");
  for (const aside of all("[data-aside]")) aside.hidden = narrowed;
  const shown = rules.filter(({ element }) => !element.hidden).length;
  box.querySelector("output").value = narrowed ? `${shown} of ${rules.length} rules` : "";
  document.getElementById("no-match").hidden = shown > 0;
}

for (const control of [words, kind]) {
  control.addEventListener("input", () => {
    filter();
    const main = document.querySelector("main");
    if (main.getBoundingClientRect().top < 0) main.scrollIntoView();
  });
}

box.querySelector("[type=checkbox]")?.addEventListener("change", ({ target }) => {
  for (const scenario of all(".scenario")) scenario.open = target.checked;
});

// A link must reach its target even where the filter hides it.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target?.closest("[hidden]")) return;
  words.value = kind.value = "";
  filter();
  target.scrollIntoView();
}
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", ({ target }) => reveal(target.closest("a")?.hash ?? ""));

box.hidden = false;
