
// Shows what was recorded from the reference as the page was written. It works nothing out.
const stepper = document.getElementById("stepper");
const recordedScenarios = all("[data-walkthrough]");
const picker = stepper.querySelector("select");
const figureSteps = all("#eight-steps .eight > li");
const scenarioSteps = stepper.querySelector(".steps");
let stops = [];
let position = 0;

function element(tag, text, isChanged = false) {
  return Object.assign(document.createElement(tag), { textContent: text, className: isChanged ? "changed" : "" });
}

function markCurrent(elements, index) {
  elements.forEach((each, at) => (each.ariaCurrent = at === index ? "step" : null));
}

function showNames(selector, names, before) {
  const shown = names.map((name) => element("var", JSON.stringify(name), !before.includes(name)));
  stepper.querySelector(selector).replaceChildren(...(shown.length ? shown.flatMap((each) => [each, " "]) : ["none"]));
}

function showStop(index) {
  position = Math.max(0, Math.min(index, stops.length - 1));
  const [stop, before] = [stops[position], stops[Math.max(position - 1, 0)]];
  const line = scenarioSteps.children[stop.line];
  markCurrent(figureSteps, stop.step - 1);
  markCurrent([...scenarioSteps.children], stop.line);
  const fitsWithLine = (first) => line.offsetTop + line.offsetHeight - first.offsetTop < scenarioSteps.clientHeight - 20;
  scenarioSteps.scrollTop = ([...scenarioSteps.children].find(fitsWithLine) ?? line).offsetTop - scenarioSteps.firstChild.offsetTop;

  stepper.querySelector(".position").textContent = `${position + 1} of ${stops.length}`;
  for (const button of all("button", stepper)) button.ariaDisabled = !stops[position + Number(button.value)];
  stepper.querySelector(".now b").textContent = stop.step
    ? `Frame ${stop.frame}, ${JSON.stringify(stop.token)}, after step ${stop.step}`
    : "Outside a frame";
  stepper.querySelector(".now span").textContent = stop.step
    ? figureSteps[stop.step - 1].querySelector("p").textContent
    : line.textContent.split(/(?<=:) /)[0];

  stepper.querySelector("tbody").replaceChildren(...stop.tokens.map((values, row) => {
    const cells = values.map((value, column) => element(column ? "td" : "th", value, column && value !== before.tokens[row]?.[column]));
    const tr = element("tr", "");
    tr.append(...cells);
    return tr;
  }));
  const entities = (of, isAlive) => Object.keys(of.entities).filter((name) => of.entities[name] === isAlive);
  showNames(".alive", entities(stop, true), entities(before, true));
  showNames(".gone", entities(stop, false), entities(before, false));
  showNames(".called", stop.calls ?? [], []);
}

function showScenario(index) {
  const scenario = recordedScenarios[(picker.selectedIndex = index)];
  let last = {};
  // A stop leaves out the values that have not changed.
  stops = JSON.parse(scenario.dataset.walkthrough).map((stop) => (last = { tokens: last.tokens, entities: last.entities, ...stop }));
  scenarioSteps.replaceChildren(...scenario.querySelector(".steps").cloneNode(true).children);
  showStop(0);
}

recordedScenarios.forEach((scenario, index) => {
  const rule = scenario.closest("[data-rule]").id;
  if (picker.lastChild?.label !== rule) picker.append(Object.assign(document.createElement("optgroup"), { label: rule }));
  picker.lastChild.append(new Option(scenario.querySelector("summary").textContent));
  scenario.addEventListener("tools-added", () => {
    const link = Object.assign(element("a", "Step through"), { href: "#stepper", className: "button" });
    link.addEventListener("click", () => {
      showScenario(index);
      setTimeout(() => stepper.querySelector("button[value='1']").focus());
    });
    scenario.querySelector(".tools").prepend(link);
  });
});

picker.addEventListener("change", () => showScenario(picker.selectedIndex));
for (const button of all("button", stepper)) {
  button.addEventListener("click", () => showStop(position + Number(button.value)));
  button.addEventListener("keydown", (event) => {
    const next = { ArrowLeft: position - 1, ArrowRight: position + 1, Home: 0, End: stops.length }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    showStop(next);
  });
}
// It opens on the first scenario that has both entities and calls to watch.
const changes = (scenario, what) => JSON.parse(scenario.dataset.walkthrough).some((stop) => stop.step && stop[what]);
showScenario(recordedScenarios.findIndex((scenario) => changes(scenario, "entities") && changes(scenario, "calls")));
