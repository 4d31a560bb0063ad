// The list of passes, and the panel that describes a pass or an op. `go` has what their buttons do.

const FEW = 6; // ops or rules that a list shows at first
const MANY = 200; // and what each click adds

function stepButton(step, go) {
  const longest = Math.max(...steps.map((each) => each.seconds));
  const bar = element("span.bar");
  bar.style.width = `${Math.max((100 * step.seconds) / longest, 1)}%`;
  const figures = element(
    "span.figures",
    element("span.number", counted(step.opCount, "op")),
    signed(step.opCount - step.previous.opCount),
    step.index > 0 && element("span.time.number", duration(step.seconds)),
  );
  const title = element("b", step.name, step.failed && element("span.failed", " failed"));
  return button(step.isIdle ? "step.idle" : "step", () => go.toStep(step.index), title, figures, step.index > 0 && bar);
}

/** The elements of the first items, and a button that adds more. */
function shortList(items, make, shown = FEW) {
  const nodes = items.slice(0, shown).map(make);
  if (items.length > shown) {
    const expand = () => more.replaceWith(...shortList(items.slice(shown), make, MANY));
    const more = button("tally.faint", expand, `and ${figure(items.length - shown)} more`);
    nodes.push(more);
  }
  return nodes;
}

function section(title, nodes) {
  return nodes.length ? element("section", element("h3", title), nodes) : "";
}

function ruleTallies(step, go) {
  const byName = [...Map.groupBy(step.rules, ([name]) => strings[name])].sort((a, b) => b[1].length - a[1].length);
  return byName.map(([name, firings]) => {
    const node = button("tally", () => go.toRule(firings), element("span", name), element("span.number", figure(firings.length)));
    node.title = "Go to the next op that this rule rewrote";
    return node;
  });
}

function kindTallies(step) {
  const counts = new Map(step.kinds);
  if (step.index > 0) for (const [name, count] of step.previous.kinds) counts.set(name, (counts.get(name) ?? 0) - count);
  const changes = [...counts].filter(([, count]) => count).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
  return changes.map(([name, count]) => {
    const number = step.index > 0 ? signed(count) : element("span.number", figure(count));
    return element("div.tally", element("span", strings[name]), number);
  });
}

function passDetails(step, go) {
  return [
    element("h2", step.name),
    element("p.faint", step.summary),
    element("p.rule", step.options),
    element("p.faint", step.anchors.length > 0 && `Runs on each ${step.anchors.join(" › ")}.`),
    section("Rules that fired", ruleTallies(step, go)),
    section(step.index > 0 ? "Ops gained and lost" : "Ops", kindTallies(step)),
    section("History", [element("p.faint", "Click an op to see where it came from and what became of it.")]),
  ];
}

function eventElement({ step, groups, rules }, history, current, go) {
  const labels = [...rules].map(([name, , madeOp]) => strings[name] + (madeOp ? ` (on a new ${strings[madeOp]})` : ""));
  const tallies = [...Map.groupBy(labels, (label) => label)];
  const node = element(
    step === current ? "div.event.current" : "div.event",
    button("name", () => go.toStep(step.index), element("b", step.name)),
    shortList(tallies, ([label, all]) => element("span.rule", `by ${label}`, all.length > 1 && ` ×${figure(all.length)}`)),
  );
  for (const [phrase, { shownAt, ops }] of groups) {
    const entry = (op) => {
      const classes = op === history.op ? "entry.selected" : "entry";
      const text = shownAt.textOf(op);
      return Object.assign(button(classes, () => go.toOp(op, shownAt, step), highlighted(text)), { title: text });
    };
    node.append(element("p", phrase), ...shortList([...ops], entry));
  }
  return node;
}

function opDetails(history, current, go) {
  const close = Object.assign(button("close", go.toPass, "✕"), { title: "Back to the pass (Esc)" });
  return [
    element("h2", opName(history.op), close),
    element("p.faint", opPlace(history.op)),
    section("History", history.happenings.map((each) => eventElement(each, history, current, go))),
  ];
}
