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
  const partial = tree.unfinished(node) || tree.profile(node)[tree.data.cutLevel] > 0;
  byId("kind").textContent = node || kind !== "inner node" ? kind + place : "root";
  byId("kind").dataset.kind = kind;
  byId("board").replaceChildren(picture(tree, node));
  byId("prefix").replaceChildren(...chips(path.length, path.length, (at) => element("code", "", tree.value(path[at]))));
  byId("prefix").scrollTop = byId("prefix").scrollHeight;
  byId("level").textContent = number(tree.level[node]);
  byId("subtree").textContent =
    `${counted(tree.size[node], "node")}, ${counted(tree.solutionsBelow[node], "solution")}${partial ? " before the cut" : ""}`;
  showProfile(tree, node);
}

/** The node's rendering: a chequered board on which the newest square stands out, or else its text. */
function picture(tree, node) {
  const [lines, rows] = [tree.rendering(node), tree.board(node)];
  if (!lines)
    return tree.data.edit.length
      ? `The page has room for the first ${counted(tree.data.edit.length, "rendering")}.`
      : "";
  if (!rows || rows.length * rows[0].length > MOST_SQUARES) return element("pre", "", lines.join("\n"));
  const before = tree.board(tree.parent[node]) ?? rows;
  const squares = rows.flatMap((row, r) =>
    row.map((text, c) => element("span", text && text !== before[r]?.[c] ? "new" : (r + c) % 2 ? "dark" : "", text)),
  );
  const board = Object.assign(element("div", "squares", ...squares), { role: "img", title: lines.join("\n") });
  board.style.setProperty("--columns", rows[0].length);
  board.style.setProperty("--longest", Math.max(rows.length, rows[0].length));
  board.style.setProperty("--letters", Math.max(1, ...rows.flat().map((text) => text.length)));
  return board;
}

/** A bar for each level, or for each run of levels in a deep tree, with the part that lies in the node's subtree. */
function showProfile(tree, node) {
  const each = Math.ceil((tree.depth + 1) / MOST_BARS);
  const [all, below] = [0, node].map((top) => {
    const sums = [];
    tree
      .profile(top)
      .forEach((count, level) => (sums[Math.floor(level / each)] = (sums[Math.floor(level / each)] ?? 0) + count));
    return sums;
  });
  const bar = (share, ...inside) => Object.assign(element("div", "", ...inside), { style: `width: ${100 * share}%` });
  const rows = all.map((count, row) => {
    const [first, last] = [row * each, Math.min((row + 1) * each - 1, tree.depth)];
    const cells = [
      first < last ? `${first}–${last}` : `${first}`,
      number(count),
      bar(count / Math.max(...all), bar(below[row] / count)),
    ];
    return element(
      "tr",
      row === Math.floor(tree.level[node] / each) ? "current" : "",
      ...cells.map((cell) => element("td", "", cell)),
    );
  });
  byId("profile").replaceChildren(...rows);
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
