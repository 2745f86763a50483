const MOST_VALUES = 100;
const MOST_BARS = 32;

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
  return [start ? "…" : "", ...shown, stop < count ? "…" : ""];
}

/** A paragraph of the plugin's docstring, in which backquotes mark code. */
function paragraph(text) {
  return element("p", "", ...text.split("`").map((part, at) => (at % 2 ? element("code", "", part) : part)));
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
  const chip = (at) => Object.assign(element("code", "", tree.value(path[at])), { title: tree.choice(path[at]) });
  byId("prefix").replaceChildren(...(node ? chips(path.length, path.length, chip) : ["empty"]));
  byId("choice").textContent = node ? tree.choice(node) : "none yet";
  byId("level").textContent = number(tree.level[node]);
  byId("subtree").textContent =
    `${counted(tree.size[node], "node")}, ${counted(tree.solutionsBelow[node], "solution")}${partial ? " before the cut" : ""}`;
  showProfile(profile, tree.level[node]);
  byId("prefix").scrollTop = byId("prefix").scrollHeight;
  byId("prefix-end").hidden = !byId("prefix").scrollTop;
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
    const cells = [first < last ? `${first}–${last}` : `${first}`, number(count), "", bar];
    const row = element("tr", "", ...cells.map((cell) => element("td", "", cell)));
    row.dataset.count = count;
    byId("profile").append(row);
  }
}

/** Give a subtree's nodes on each level, darken that part of each bar, and mark the level of its root. */
function showProfile(profile, level) {
  bars(profile).forEach(({ first, last, count }, bar) => {
    const row = byId("profile").rows[bar];
    row.classList.toggle("current", first <= level && level <= last);
    row.cells[2].textContent = count ? number(count) : "";
    row.querySelector("div div").style.width = `${(100 * count) / row.dataset.count}%`;
  });
}

function showStep(tree, replay) {
  const { node } = replay;
  for (const step of byId("steps").children) step.ariaCurrent = step.id === replay.step ? "step" : null;
  byId("story").textContent = replay.story;
  const chip = (position) => {
    const verdict = position > replay.position ? "" : replay.children.has(position) ? "accepted" : "rejected";
    const current = position === replay.position + (replay.step === "B3" ? 0 : 1) && replay.step !== "B1";
    return element("code", `${verdict}${current ? " current" : ""}`, tree.brief(node, position));
  };
  const list = byId("candidates");
  byId("heading").textContent = tree.heading(tree.level[node]);
  list.replaceChildren(...chips(tree.tried(node), replay.position, chip), endOfCandidates(tree, node));
  list.scrollTop = (list.querySelector(".current")?.offsetTop ?? 0) - 2;
}

/** What to say after the last of a node's candidates. */
function endOfCandidates(tree, node) {
  if (tree.unfinished(node) || tree.level[node] === tree.data.cutLevel)
    return element("em", "", tree.tried(node) ? "the trace is cut: there may be more" : "not known: the trace is cut here");
  if (tree.level[node] < tree.data.given) return element("em", "", "the trace was given this one");
  return tree.tried(node) ? "" : "none";
}
