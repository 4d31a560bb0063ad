// The page's state, and what the mouse and the keys do to it.

const state = { step: steps[0], view: "diff", isFolded: true };
const code = new CodeView(chooseRow);
const lastVisited = new Map(); // for each rule, which of its ops was shown last

const go = {
  toStep(index) {
    state.step = steps[index] ?? state.step;
    showStep();
  },

  /** Follows an op of the IR after `shownAt`, and shows the pass `step`. */
  toOp(op, shownAt, step) {
    code.history = historyOf(op, shownAt.index);
    state.step = step;
    if (state.view !== "diff") state.view = shownAt === step ? "after" : "before";
    showStep();
  },

  toRule(firings) {
    const ops = [...new Set(firings.map(([, op]) => op))].filter((op) => op > 0);
    if (ops.length === 0) return;
    const at = ((lastVisited.get(firings[0]) ?? -1) + 1) % ops.length;
    lastVisited.set(firings[0], at);
    go.toOp(ops[at], state.step.previous, state.step);
  },

  toPass() {
    code.history = null;
    code.moveTo(-1);
    showDetails();
  },
};

function showDetails() {
  const nodes = code.history ? opDetails(code.history, state.step, go) : passDetails(state.step, go);
  byId("details").replaceChildren(...nodes);
  byId("details").querySelector(".current")?.scrollIntoView({ block: "nearest" });
}

function showStep() {
  const { step, view, isFolded } = state;
  [...byId("steps").children].forEach((node, index) => node.setAttribute("aria-current", index === step.index));
  const list = byId("steps");
  const top = list.children[step.index].offsetTop - list.offsetTop;
  if (top < list.scrollTop || top > list.scrollTop + list.clientHeight - 50) list.scrollTop = top - list.clientHeight / 2;
  for (const node of byId("views").children) node.setAttribute("aria-pressed", node.value === view);
  const lines = (edits) => step.script.replace(edits, "").length;
  const changes = [signed(lines(/[^+~]/g)), signed(-lines(/[^-~]/g)), step.isIdle && element("span.faint", "no change")];
  byId("heading").replaceChildren(step.name, ...changes.filter(Boolean));
  const message = ([severity, text]) => element(severity === "error" ? "pre.error" : "pre", text);
  const errorsFirst = step.messages.toSorted((a, b) => (b[0] === "error") - (a[0] === "error"));
  byId("messages").replaceChildren(...shortList(errorsFirst, message));
  code.show(step, view, isFolded);
  code.moveTo(code.history ? followedRow() : -1);
  countMatches();
  showDetails();
}

/** The row of the op that is being followed, or else of one of its kin. */
function followedRow() {
  const { op, at } = code.history;
  const isOwn = (row) => code.contentOf(row).op === op;
  const isExact = (row) => isOwn(row) && (row.kind === "same" || code.contentOf(row).step.index === at);
  const found = [isExact, isOwn, (row) => code.isRelated(row)].map((test) => code.rows.findIndex(test));
  return found.find((index) => index >= 0) ?? -1;
}

function chooseRow(at) {
  if (at < 0) return;
  const { step, op } = code.contentOf(code.rows[at]);
  code.history = op ? historyOf(op, step.index) : null;
  code.moveTo(at);
  showDetails();
}

function startsChange(row, at) {
  const above = code.rows[at - 1]?.kind ?? "same";
  return row.kind !== "same" && (above === "same" || (above === "added" && row.kind === "removed"));
}

function countMatches() {
  const count = code.query ? code.rows.filter((row) => code.matches(row)).length : 0;
  byId("found").textContent = code.query ? counted(count, "line") : "";
}

function change(settings) {
  Object.assign(state, settings);
  showStep();
}

const toChange = (direction) => chooseRow(code.seek(direction, startsChange));
const toMatch = (direction) => chooseRow(code.seek(direction, (row) => code.matches(row)));
const toLine = (direction) => chooseRow(code.seek(direction, (row, at) => !code.hidden[at]));

const KEYS = new Map(Object.entries({
  ArrowLeft: () => go.toStep(state.step.index - 1),
  ArrowRight: () => go.toStep(state.step.index + 1),
  ArrowUp: () => toLine(-1),
  ArrowDown: () => toLine(1),
  p: () => toChange(-1),
  n: () => toChange(1),
  d: () => change({ view: "diff" }),
  b: () => change({ view: "before" }),
  a: () => change({ view: "after" }),
  u: () => change({ isFolded: !state.isFolded }),
  "/": () => byId("find").select(),
  Escape: go.toPass,
}));

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === byId("find")) {
    if (event.key === "Enter") toMatch(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") byId("code").focus();
  } else if (KEYS.has(event.key)) {
    event.preventDefault();
    KEYS.get(event.key)();
  }
};

byId("find").oninput = (event) => {
  code.query = event.target.value.toLowerCase();
  countMatches();
  code.draw();
};
byId("previous").onclick = () => toChange(-1);
byId("next").onclick = () => toChange(1);
for (const node of byId("views").children) node.onclick = () => change({ view: node.value });

document.title = `${data.title} · brogue explore`;
byId("file").textContent = data.title;
byId("steps").append(...steps.map((step) => stepButton(step, go)));
go.toStep(steps.at(-1).failed ? steps.length - 1 : 1);
if (window === top) byId("code").focus(); // in a notebook, the keys stay where they are
