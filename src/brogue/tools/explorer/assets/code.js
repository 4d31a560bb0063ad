// The IR of one step. Only the rows in view have elements.

const ROW_HEIGHT = 20;
const SPARE_ROWS = 10; // beyond each edge of the view
const CONTEXT = 4; // unchanged lines that stay around a change
const SHORTEST_FOLD = 12;

/** A row shows line `old` of the IR before the pass, line `now` of that after it, or both; -1 stands for neither. */
function rowsOf(step, view) {
  const rows = [];
  let old = 0;
  let now = 0;
  for (const edit of step.script) {
    const isPair = edit === "~";
    if (edit === "=") rows.push({ kind: "same", old, now });
    if ((edit === "-" || isPair) && view !== "after") rows.push({ kind: "removed", old, now: -1, partner: isPair ? now : -1 });
    if ((edit === "+" || isPair) && view !== "before") rows.push({ kind: "added", old: -1, now, partner: isPair ? old : -1 });
    if (edit !== "+") old++;
    if (edit !== "-") now++;
  }
  return rows;
}

/** The ranges of the words in `text` that `other` lacks; none if the two have little in common. */
function differences(text, other) {
  const WORD = /[%^@#!]?[\w$.]+|\S/g;
  const spare = Map.groupBy(other.match(WORD) ?? [], (word) => word);
  const words = [...text.matchAll(WORD)];
  const novel = words.filter((word) => !spare.get(word[0])?.pop());
  return novel.length > words.length / 2 ? [] : novel.map((word) => [word.index, word.index + word[0].length]);
}

class CodeView {
  /** `onChoose` is called with a row that is clicked. */
  constructor(onChoose) {
    this.box = byId("code");
    this.onChoose = onChoose;
    this.history = null;
    this.query = "";
    this.box.onscroll = () => this.draw();
    new ResizeObserver(() => this.draw()).observe(this.box);
  }

  show(step, view, isFolded) {
    Object.assign(this, { step, view, cursor: -1, widest: 0 });
    this.rows = rowsOf(step, view);
    this.hidden = new Uint8Array(this.rows.length);
    if (isFolded && view === "diff" && step.index > 0 && !step.isIdle) this.foldUnchanged();
    const digits = String(Math.max(step.texts.length, step.previous.texts.length)).length;
    this.box.style.setProperty("--gutter", `${digits + 2}ch`);
    this.layOut();
    this.box.scrollTo(0, 0);
  }

  foldUnchanged() {
    let start = 0;
    for (let at = 0; at <= this.rows.length; at++) {
      if (this.rows[at]?.kind === "same") continue;
      if (at - start >= SHORTEST_FOLD + 2 * CONTEXT) this.hidden.fill(1, start + CONTEXT, at - CONTEXT);
      start = at + 1;
    }
  }

  /** `slots` has the index of each row that takes up room. The first of a run of hidden rows stands for them all. */
  layOut() {
    this.slots = [];
    for (let at = 0; at < this.rows.length; at++) if (!this.hidden[at] || !this.hidden[at - 1]) this.slots.push(at);
    byId("sheet").style.height = `${(this.slots.length + 1) * ROW_HEIGHT}px`;
  }

  /** The step whose IR a row shows, with the line, the op and the text there. */
  contentOf(row) {
    const isOld = row.now < 0 || this.view === "before";
    const [step, line] = isOld ? [this.step.previous, row.old] : [this.step, row.now];
    return { step, line, op: step.ops[line], text: step.text(line) };
  }

  isRelated(row) {
    const { step, op } = this.contentOf(row);
    return this.history !== null && this.history.kin[step.index].has(op);
  }

  matches(row) {
    return this.query !== "" && this.contentOf(row).text.toLowerCase().includes(this.query);
  }

  /** The next row that passes `test`, from the cursor or else from the top of the view, and round the end; or -1. */
  seek(direction, test) {
    const count = this.rows.length;
    const from = this.cursor >= 0 ? this.cursor : this.slots[Math.floor(this.box.scrollTop / ROW_HEIGHT)] - 1;
    for (let distance = 1; distance <= count; distance++) {
      const at = (Math.max(from, direction < 0 ? 0 : -1) + direction * distance + count) % count;
      if (test(this.rows[at], at)) return at;
    }
    return -1;
  }

  /** Puts the cursor on a row, and brings that into view. */
  moveTo(at) {
    this.cursor = at;
    if (at >= 0) {
      if (this.hidden[at]) this.unfold(Math.max(at - CONTEXT, 0), at + CONTEXT + 1);
      const top = this.slots.indexOf(at) * ROW_HEIGHT;
      const offset = top - this.box.scrollTop;
      if (offset < 0 || offset > this.box.clientHeight - ROW_HEIGHT) this.box.scrollTop = top - this.box.clientHeight / 3;
    }
    this.draw();
  }

  unfold(start, end) {
    this.hidden.fill(0, start, end);
    this.layOut();
    this.draw();
  }

  draw() {
    const first = Math.max(Math.floor(this.box.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const shown = this.slots.slice(first, first + Math.ceil(this.box.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    const holder = byId("rows");
    holder.style.top = `${first * ROW_HEIGHT}px`;
    holder.replaceChildren(...shown.map((at) => (this.hidden[at] ? this.foldElement(at) : this.rowElement(at))));
    // The sheet never narrows, so that scrolling past a long line does not throw the view back to the left.
    byId("sheet").style.width = `${this.widest}px`;
    if (holder.offsetWidth > this.box.clientWidth) this.widest = holder.offsetWidth;
  }

  foldElement(start) {
    const end = this.hidden.indexOf(0, start);
    const node = element("div.row.fold", `⋯ ${counted(end - start, "unchanged line")}`);
    node.onclick = () => this.unfold(start, end);
    return node;
  }

  rowElement(at) {
    const row = this.rows[at];
    const { line, text } = this.contentOf(row);
    const other = row.kind === "added" ? this.step.previous : this.step;
    const marks = row.partner >= 0 ? differences(text, other.text(row.partner)) : [];
    const numbers = this.view === "diff" && this.step.index > 0 ? [row.old, row.now] : [line];
    const gutters = numbers.map((number) => element("span.gutter", number >= 0 && String(number + 1)));
    const node = element(`div.row.${row.kind}`, gutters, element("span.text", highlighted(text, marks)));
    node.classList.toggle("selected", at === this.cursor);
    node.classList.toggle("related", this.isRelated(row));
    node.classList.toggle("match", this.matches(row));
    node.onclick = () => getSelection().isCollapsed && this.onChoose(at); // a drag selects text to copy
    return node;
  }
}
