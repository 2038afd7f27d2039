
// The Copy buttons.

// A report holds a failure's feature file as it is. The specification sets its scenarios as lists.
function featureFile(shown) {
  if (shown.matches("pre")) return shown.textContent;
  const rule = shown.closest("[data-rule]").id;
  const steps = [...shown.children].flatMap((step) => {
    const docString = step.querySelector("pre")?.textContent ?? "";
    const line = step.textContent.slice(0, step.textContent.length - docString.length).trimEnd();
    return [line, ...(docString ? ['"""', ...docString.split("\n"), '"""'].map((each) => `  ${each}`) : [])];
  });
  const name = shown.closest("details").querySelector("summary").textContent;
  return [`Feature: ${rule}`, "", `  @${rule}`, `  Scenario: ${name}`, ...steps.map((line) => `    ${line}`), ""].join("\n");
}

// Not `navigator.clipboard`, which is missing where a CI server sends the page over plain HTTP.
function copy(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill);
  return isCopied;
}

addEventListener("click", ({ target }) => {
  const what = target.dataset.copy;
  if (!what) return;
  const tools = target.closest(".tools");
  const source = what === "command" ? tools.querySelector(".command") : tools.previousElementSibling;
  // Safari copies only while something is selected. If copying is refused, the selection stays for the reader.
  getSelection().selectAllChildren(source);
  const isCopied = copy(what === "command" ? source.textContent : featureFile(source));
  if (isCopied) getSelection().removeAllRanges();
  target.focus();
  tools.querySelector("[role=status]").textContent = isCopied ? `Copied the ${what}.` : "The browser refused. Copy the selected text.";
});

// Hundreds of scenarios would each repeat these, so one gets them as it is first opened.
addEventListener("toggle", ({ target }) => {
  if (!target.matches(".scenario") || target.querySelector(".tools")) return;
  target.append(document.getElementById("scenario-tools").content.cloneNode(true));
  target.dispatchEvent(new Event("tools-added"));
}, { capture: true });
