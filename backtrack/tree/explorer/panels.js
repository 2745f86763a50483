const MOST_VALUES = 100;
const MOST_BARS = 32;
const MOST_SQUARES = 2500;

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const counted = (count, word) => `${number(count)} ${word}${count === 1 ? "" : "s"}`;

/** A new element. Strings among the children stay text, whatever they hold. */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** Chips for the values numbered 0 to `count`, or for as many as fit about `focus`. */
function chips(count, focus, chip) {
  const start = clamp(focus - MOST_VALUES / 2, 0, Math.max(count - MOST_VALUES, 0));
  const stop = Math.min(start + MOST_VALUES, count);
  const shown = Array.from({ length: stop - start }, (_, offset) => chip(start + offset));
  return count ? [start ? "…" : "", ...shown, stop < count ? "…" : ""] : ["none"];
}

function showNode(tree, node) {
  const path = tree.path(node).slice(1);
  const kind = tree.kind(node);
  const place =
    kind === "solution" ? ` ${number(tree.solutions.indexOf(node) + 1)} of ${number(tree.solutions.length)}` : "";
  const profile = tree.profile(node);
  const partial = tree.unfinished(node) || profile[tree.data.cutLevel] > 0;
  byId("kind").textContent = node || kind !== "inner node" ? kind + place : "root";
  byId("kind").dataset.kind = kind;
  showRendering(tree, node);
  byId("prefix").replaceChildren(...chips(path.length, path.length, (at) => element("code", "", tree.value(path[at]))));
  byId("level").textContent = number(tree.level[node]);
  byId("subtree").textContent =
    `${counted(tree.size[node], "node")}, ${counted(tree.solutionsBelow[node], "solution")}${partial ? " before the cut" : ""}`;
  showProfile(profile, tree.level[node]);
  byId("prefix").scrollTop = byId("prefix").scrollHeight;
}

/** Show the node's rendering as a chequered board on which the newest square stands out, or else as text. */
function showRendering(tree, node) {
  const [lines, rows, panel] = [tree.rendering(node), tree.board(node), byId("board")];
  const kept = tree.data.edit.length;
  if (!lines)
    return panel.replaceChildren(kept ? `The page has room for the first ${counted(kept, "rendering")}.` : "");
  if (!rows || rows.flat().length > MOST_SQUARES) return panel.replaceChildren(element("pre", "", lines.join("\n")));

  // The squares are kept from node to node: laying out hundreds afresh would be most of the time that a click takes.
  const texts = rows.flat();
  if (panel.querySelector(".squares")?.children.length !== texts.length) {
    panel.replaceChildren(element("div", "squares", ...texts.map(() => element("span", ""))));
  }
  const board = Object.assign(panel.firstChild, { role: "img", title: lines.join("\n") });
  const before = tree.board(tree.parent[node]) ?? rows;
  [...board.children].forEach((square, at) => {
    const [text, row, column] = [texts[at], Math.floor(at / rows[0].length), at % rows[0].length];
    const className = text && text !== before[row]?.[column] ? "new" : (row + column) % 2 ? "dark" : "";
    if (square.className !== className) square.className = className;
    if (square.textContent !== text) square.textContent = text;
  });
  board.style.setProperty("--columns", rows[0].length);
  board.style.setProperty("--longest", Math.max(rows.length, rows[0].length));
  board.style.setProperty("--letters", Math.max(1, ...texts.map((text) => text.length)));
}

/** A profile as bars: one for each level, or for each run of levels in a deep tree. */
function bars(profile) {
  const each = Math.ceil(profile.length / MOST_BARS);
  return Array.from({ length: Math.ceil(profile.length / each) }, (_, bar) => {
    const run = profile.subarray(bar * each, (bar + 1) * each);
    return { first: bar * each, last: bar * each + run.length - 1, count: run.reduce((sum, count) => sum + count) };
  });
}

function buildProfile(tree) {
  const all = bars(tree.profile(0));
  const most = Math.max(...all.map(({ count }) => count));
  for (const { first, last, count } of all) {
    const bar = Object.assign(element("div", "", element("div", "")), { style: `width: ${(100 * count) / most}%` });
    const cells = [first < last ? `${first}–${last}` : `${first}`, number(count), bar];
    const row = element("tr", "", ...cells.map((cell) => element("td", "", cell)));
    row.dataset.count = count;
    byId("profile").append(row);
  }
}

/** Darken the part of each bar that a subtree accounts for, and mark its root's level. */
function showProfile(profile, level) {
  bars(profile).forEach(({ first, last, count }, bar) => {
    const row = byId("profile").rows[bar];
    row.classList.toggle("current", first <= level && level <= last);
    row.querySelector("div div").style.width = `${(100 * count) / row.dataset.count}%`;
  });
}

function showStep(tree, replay) {
  for (const step of byId("steps").children) step.ariaCurrent = step.id === replay.step ? "step" : null;
  byId("story").textContent = replay.story;
  const chip = (position) => {
    const verdict = position > replay.position ? "" : replay.children.has(position) ? "accepted" : "rejected";
    const current = position === replay.position + (replay.step === "B3" ? 0 : 1) && replay.step !== "B1";
    return element("code", `${verdict}${current ? " current" : ""}`, tree.candidate(replay.node, position));
  };
  const list = byId("candidates");
  list.replaceChildren(...chips(tree.tried(replay.node), replay.position, chip));
  list.scrollTop = (list.querySelector(".current")?.offsetTop ?? 0) - list.offsetTop - 2;
}
