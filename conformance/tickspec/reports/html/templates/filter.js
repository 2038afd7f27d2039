// The filter box. It shows and hides rules, and passages (paragraphs, table rows, the figure), in groups with headings.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// A phone types curly quotes, and text copied from a feature file has backticks.
const searchable = (text) => text.toLowerCase().replace(/[“”]/g, '"').replace(/[‘’]/g, "'").replaceAll("`", "");

function textNodes(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes.filter((node) => !node.parentElement.closest(".tools, #stepper"));
}

function indexed(element) {
  const textOf = (nodes) => searchable(nodes.map((node) => node.data).join(""));
  const groups = all("[data-group]").filter((group) => group.contains(element));
  return {
    element,
    groups,
    isRule: "rule" in element.dataset,
    system: element.closest("[data-system]")?.dataset.system,
    text: textOf(textNodes(element).filter((node) => !node.parentElement.closest("[data-folded]"))),
    folded: all("[data-folded]", element).map((part) => ({
      details: part.closest("details") ?? element.querySelector("details"),
      text: textOf(textNodes(part)),
    })),
  };
}

function highlight(words, elements) {
  if (!CSS.highlights) return;
  // Beside longer words, one such as "a" is marked only within the whole phrase. It would be everywhere.
  const long = words.filter((word) => word.length > 2);
  const marked = long.length ? [...long, words.join(" ")] : words;
  const marks = new Highlight();
  for (const node of words.length ? elements.flatMap(textNodes) : []) {
    const text = node.data.toLowerCase();
    for (const word of new Set(marked)) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
        marks.add(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length }));
      }
    }
  }
  CSS.highlights.set("match", marks);
}

function unfold(target) {
  const details = target?.matches("tbody") ? target.querySelector("details") : target?.closest("details");
  if (details) details.open = true;
}
const targetOf = (address) => document.getElementById(address.hash.slice(1));
const isFilteredOut = (target) => target?.closest("[data-group][hidden], [data-group] [hidden]");

function setUpFilter(box) {
  const controls = all("[name]", box);
  const search = box.querySelector("[type=search]");
  const openAll = box.querySelector("[type=checkbox]");
  const scroller = document.querySelector("[data-scrolls]") ?? document.scrollingElement;
  const items = all("[data-rule], [data-passages] > *").map(indexed);
  const rules = items.filter((item) => item.isRule);
  const headings = new Map(all("[data-heading]").map((heading) => [heading.closest("[data-group]"), heading]));
  const isShown = (item) => !item.element.hidden;
  let openedBySearch = [];

  function apply() {
    const { q, system, level, status } = Object.fromEntries(controls.map((control) => [control.name, control.value]));
    const words = searchable(q).split(/\s+/).filter(Boolean);
    const matches = (text) => words.every((word) => text.includes(word));
    const named = [...headings.keys()].filter((group) => words.length && matches(searchable(headings.get(group).textContent)));
    // A search for most of a heading shows all that is under it.
    const whole = named.filter((group) => words.join(" ").length * 2 > headings.get(group).textContent.length);
    const rulesIn = (group) => rules.filter((rule) => rule.groups.includes(group));
    const inSystem = (item) => !system || !item.system || item.system === system;
    const isFound = (item) => matches(item.text) || item.groups.some((group) => whole.includes(group));

    for (const details of openedBySearch) details.open = Boolean(openAll?.checked);
    openedBySearch = [];
    for (const rule of rules) {
      const { dataset } = rule.element;
      const isChosen = inSystem(rule) && (!level || dataset.level === level) && (!status || dataset.status === status);
      const parts = isChosen && !isFound(rule) ? rule.folded.filter((part) => matches(`${rule.text} ${part.text}`)) : [];
      rule.element.hidden = !(isChosen && (isFound(rule) || parts.length));
      openedBySearch.push(...parts.map((part) => part.details).filter((details) => !details.open));
    }
    for (const details of openedBySearch) details.open = true;
    for (const passage of items.filter((item) => !item.isRule)) {
      const own = rulesIn(passage.groups.at(-1));
      const isBesideRules = own.some(isShown);
      const stays = isBesideRules && "stays" in passage.element.dataset;
      passage.element.hidden = !(inSystem(passage) && (words.length ? isFound(passage) || stays : isBesideRules || !own.length));
    }
    for (const group of all("[data-group]")) {
      const isWanted = (item) => isShown(item) || (inSystem(item) && item.groups.some((each) => named.includes(each) && group.contains(each)));
      group.hidden = !items.some((item) => item.groups.includes(group) && isWanted(item));
      const [count, own] = [group.querySelector("[data-count]"), rulesIn(group)];
      if (count) count.textContent = (own.every(isShown) ? "" : `${own.filter(isShown).length} of `) + counted(own.length, "rule");
    }
    highlight(words, [...items.filter(isShown).map((item) => item.element), ...named.map((group) => headings.get(group))]);
    describe(words.length > 0);
  }

  function describe(isSearching) {
    const chosen = controls.filter((control) => control.value.trim());
    const passages = isSearching ? items.filter((item) => !item.isRule && isShown(item)).length : 0;
    const shown = `${rules.filter(isShown).length} of ${counted(rules.length, "rule")}${passages ? `, ${counted(passages, "passage")}` : ""}`;
    const choices = chosen.map((control) => control.selectedOptions?.[0].text ?? `“${control.value.trim()}”`);
    box.querySelector("output").value = chosen.length ? shown : "";
    document.getElementById("no-match").hidden = Boolean(document.querySelector("[data-group]:not([hidden])"));
    const printed = document.getElementById("printed-filter");
    printed.textContent = `This printout is filtered by ${choices.join(", ")}. It shows ${shown}.`;
    printed.hidden = !chosen.length;
  }

  // The address

  function writeAddress(method, address = new URL(location)) {
    for (const { name, value } of controls) {
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    if (isFilteredOut(targetOf(address))) address.hash = "";
    // A sandboxed frame may refuse, and the filter works without.
    try { history[method](null, "", address); } catch {}
  }

  function readAddress() {
    const values = new URLSearchParams(location.search);
    for (const control of controls) {
      control.value = values.get(control.name) ?? "";
      if (control.selectedIndex < 0) control.value = "";
    }
    apply();
    if (isFilteredOut(targetOf(location))) showWithoutFilter(new URL(location), "replaceState");
  }

  function showWithoutFilter(address, method) {
    for (const control of controls) control.value = "";
    apply();
    writeAddress(method, address);
    const target = targetOf(address);
    unfold(target);
    target.scrollIntoView();
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }

  // The reader's place

  let chosenPlace; // Where the reader last scrolled to or clicked.
  let firstResult; // Stands in for that, where the search began at the top of the page.
  let scrolledTo;
  let searched = "";
  const top = (element) => element.getBoundingClientRect().top;
  const isScrolled = () => top(document.querySelector("[data-group]:not([hidden])") ?? box) < box.getBoundingClientRect().bottom - 1;

  function placeOf(item) {
    return item && { item, top: top(item.element) };
  }

  function placeInView() {
    const edge = box.getBoundingClientRect().bottom;
    const inView = items.filter((item) => isShown(item) && item.element.getBoundingClientRect().bottom > edge + 40);
    return placeOf(inView[0]);
  }

  function onInput() {
    const isUnmoved = searched && scroller.scrollTop === scrolledTo;
    if (!isUnmoved) chosenPlace = isScrolled() ? placeInView() : undefined;
    if (!searched) firstResult = undefined;
    apply();
    const [words, place] = [search.value.trim(), chosenPlace ?? firstResult];
    if (!words && place) {
      const next = items.slice(items.indexOf(place.item)).find(isShown) ?? items.findLast(isShown);
      if (next === place.item) scroller.scrollBy(0, top(next.element) - place.top);
      else next?.element.scrollIntoView();
    } else if (isScrolled() || top(box) < 0) {
      scroller.scrollTo(0, 0);
      if (scroller === document.scrollingElement) scrollBy(0, top(box));
    }
    if (words.length > searched.length) firstResult = placeOf(rules.find(isShown) ?? items.find(isShown));
    [searched, scrolledTo] = [words, scroller.scrollTop];
    writeAddress("replaceState");
  }

  for (const control of controls) control.addEventListener("input", onInput);
  openAll?.addEventListener("change", () => {
    const place = isScrolled() && placeInView();
    for (const part of rules.flatMap((rule) => rule.folded)) part.details.open = openAll.checked;
    if (place) scroller.scrollBy(0, top(place.item.element) - place.top);
  });
  addEventListener("popstate", readAddress);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const item = items.find((each) => each.element.contains(event.target));
    if (item) chosenPlace = placeOf(item);
    if (link && isFilteredOut(targetOf(link)) && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      showWithoutFilter(new URL(link.href), "pushState");
    }
  });

  // What stays at the top of the scrolling area must not cover a link's target, or the focus.
  const sticky = scroller === document.scrollingElement ? [box] : all("section > table > thead", scroller);
  const measure = () => scroller.style.setProperty("--sticky-height", `${Math.max(...sticky.map((each) => each.offsetHeight))}px`);
  readAddress();
  searched = search.value.trim();
  measure();
  new ResizeObserver(measure).observe(box);
}

document.body.classList.add("scripted");
for (const box of all("#filter")) setUpFilter(box);
addEventListener("click", ({ target }) => target.closest("a[href]") && unfold(targetOf(target.closest("a"))));
addEventListener("hashchange", () => unfold(targetOf(location)));
unfold(targetOf(location));
