// Making elements. Strings become text nodes, so nothing in the IR is ever read as HTML.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

/** `element("p.faint", "text", child)`. Children that are false or empty are left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

function button(classes, onclick, ...children) {
  return Object.assign(element(`button.${classes}`, ...children), { onclick });
}

const figure = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const duration = (seconds) => (seconds < 1 ? `${(seconds * 1000).toFixed(1)} ms` : `${seconds.toFixed(2)} s`);

function signed(number) {
  if (number === 0) return null;
  return number > 0 ? element("span.number.more", `+${figure(number)}`) : element("span.number.fewer", `−${figure(-number)}`);
}

const TOKEN = new RegExp(data.tokens.map(([, pattern]) => `(${pattern})`).join("|"), "g");

/** The nodes of a line of IR. `marks` are the [start, end) ranges to mark, in order. */
function highlighted(text, marks = []) {
  const tones = new Array(text.length).fill("");
  for (const token of text.matchAll(TOKEN)) {
    const kind = token.findIndex((group, at) => at > 0 && group !== undefined) - 1;
    tones.fill(data.tokens[kind][0], token.index, token.index + token[0].length);
  }
  const marked = new Uint8Array(text.length);
  for (const [start, end] of marks) marked.fill(1, start, end);
  const nodes = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    if (end < text.length && tones[end] === tones[start] && marked[end] === marked[start]) continue;
    const node = element(marked[start] ? "mark" : "span", text.slice(start, end));
    if (tones[start]) {
      node.className = "token";
      node.style.setProperty("--tone", tones[start]);
    }
    nodes.push(node);
    start = end;
  }
  return nodes;
}
