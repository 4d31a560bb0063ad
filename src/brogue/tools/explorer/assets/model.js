// What the recording says. An op is a number; lineage.py explains the kinds of links. Indexes are made on first use.

const strings = data.strings;

class Step {
  constructor(fields, index) {
    Object.assign(this, fields, { index });
    this.opCount = this.kinds.reduce((sum, [, count]) => sum + count, 0);
    this.failed = this.messages.some(([severity]) => severity === "error");
    this.isIdle = index > 0 && !/[^=]/.test(this.script);
  }

  get previous() {
    return steps[Math.max(this.index - 1, 0)];
  }

  text(line) {
    return strings[this.texts[line]];
  }

  /** The line on which an op starts. An op that its parent's syntax leaves out has none. */
  lineOf(op) {
    if (!this.starts) {
      this.starts = new Map();
      for (let line = this.ops.length - 1; line >= 0; line--) this.starts.set(this.ops[line], line);
    }
    return this.starts.get(op);
  }

  textOf(op) {
    const line = this.lineOf(op);
    return line === undefined ? opName(op) : this.text(line).trim();
  }

  made(op) {
    return op <= this.lastOp && (this.index === 0 || op > this.previous.lastOp);
  }

  erased(op) {
    return (this.lostSet ??= new Set(this.lost)).has(op);
  }

  /** Links are [kind, source, target]. */
  linksFrom(op) {
    return (this.bySource ??= Map.groupBy(this.links, (link) => link[1])).get(op) ?? [];
  }

  linksTo(op) {
    return (this.byTarget ??= Map.groupBy(this.links, (link) => link[2])).get(op) ?? [];
  }

  /** Rules are [name, op, name of the op that was made from it, if the rule fired on that]. */
  rulesOn(op) {
    return (this.byOp ??= Map.groupBy(this.rules, (rule) => rule[1])).get(op) ?? [];
  }
}

const steps = data.steps.map((fields, index) => new Step(fields, index));
const opName = (op) => strings[data.opNames[op]];
const opPlace = (op) => strings[data.opPlaces[op]];

/** What one pass did to the ops that are being followed. */
class Happening {
  constructor(step) {
    this.step = step;
    this.groups = new Map(); // from a phrase to the ops that it introduces, and the step whose IR has them
    this.rules = new Set();
  }

  say(phrase, op, shownAt = this.step) {
    if (!this.groups.has(phrase)) this.groups.set(phrase, { shownAt, ops: new Set() });
    this.groups.get(phrase).ops.add(op);
  }

  noteRules(op) {
    for (const rule of this.step.rulesOn(op)) this.rules.add(rule);
  }

  /** For an op that is there both before and after the pass. */
  noteSurvivor(op) {
    const step = this.step;
    if (step.previous.textOf(op) !== step.textOf(op)) this.say("changed to", op);
    for (const [kind, , target] of step.linksFrom(op)) if (strings[kind] === "moved") this.say("moved into", target);
    for (const [kind, source] of step.linksTo(op)) {
      if (strings[kind] === "replaced") this.say("took the place of", source, step.previous);
    }
    for (const rule of step.rulesOn(op)) if (!rule[2]) this.rules.add(rule);
  }
}

/** Takes the ops that are there after a pass, and gives those that they were before it. */
function followBack(ops, happening) {
  const step = happening.step;
  const earlier = new Set();
  for (const op of ops) {
    if (!step.made(op)) {
      earlier.add(op);
      happening.noteSurvivor(op);
      continue;
    }
    const links = step.linksTo(op).filter(([kind]) => ["made", "inlined", "replaced"].includes(strings[kind]));
    const isMade = links.some(([kind]) => strings[kind] === "made");
    happening.say(isMade ? "became" : "the pass made", op);
    for (const [kind, source] of links) {
      if (strings[kind] === "made") {
        earlier.add(source);
        happening.noteRules(source);
      } else if (strings[kind] === "inlined") {
        happening.say("inlined at", source, step.previous);
      } else if (!happening.groups.get("inlined at")?.ops.has(source)) {
        happening.say("took the place of", source, step.previous);
      }
    }
  }
  return earlier;
}

/** The reverse. */
function followOn(ops, happening) {
  const step = happening.step;
  const later = new Set();
  for (const op of ops) {
    const isErased = step.erased(op);
    const phrases = {
      made: isErased ? "became" : "gave rise to",
      inlined: "inlined as",
      replaced: "replaced by",
      argument: "replaced by an argument of",
    };
    const links = step.linksFrom(op).filter(([kind]) => strings[kind] in phrases);
    happening.noteRules(op);
    if (!isErased) {
      later.add(op);
      happening.noteSurvivor(op);
    } else if (links.length === 0) {
      happening.say("erased", op, step.previous);
    }
    for (const [kind, , target] of links) {
      happening.say(phrases[strings[kind]], target);
      if (strings[kind] !== "argument") later.add(target);
    }
  }
  return later;
}

/** The past and future of an op in the IR after step `at`: for each step what happened, and its kin in that IR. */
function historyOf(op, at) {
  const happenings = steps.map((step) => new Happening(step));
  const kin = [];
  kin[at] = new Set([op]);
  for (let index = at; index > 0; index--) kin[index - 1] = followBack(kin[index], happenings[index]);
  for (const first of kin[0]) happenings[0].say(opPlace(first) || "at an unknown location", first);
  for (let index = at + 1; index < steps.length; index++) kin[index] = followOn(kin[index - 1], happenings[index]);
  return { op, at, kin, happenings: happenings.filter((each) => each.groups.size || each.rules.size) };
}
