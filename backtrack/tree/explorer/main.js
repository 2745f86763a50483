const tree = new Tree(JSON.parse(byId("data").textContent));
const replay = new Replay(tree);
const view = new View(tree, byId("tree"), byId("path"));
const stage = byId("stage");

let replaying = false; // whether the nodes yet to come are dimmed
let timer = null;
let shownNode = null;
let frame = null;

function redraw() {
  frame ??= requestAnimationFrame(() => {
    frame = null;
    view.draw();
  });
}

/** Bring the whole page in line with the replay. */
function show() {
  const { node } = replay;
  view.choose(node, replaying ? replay.reached : Infinity);
  if (node !== shownNode) showNode(tree, (shownNode = node));
  showStep(tree, replay);
  byId("fold").textContent = view.folded[node] ? "Unfold" : "Fold";
  byId("fold").disabled = tree.size[node] === 1;
  byId("play").textContent = timer ? "Pause" : "Play";
  redraw();
}

function pause() {
  clearTimeout(timer);
  timer = null;
}

function choose(node) {
  if (!(node >= 0)) return;
  pause();
  replaying = false;
  replay.go("B2", node);
}

function step(move) {
  pause();
  replaying = true;
  move();
}

/** Each notch of the speed doubles it. Past one step a frame, a tick takes several. */
function tick() {
  const perSecond = 2 ** byId("speed").valueAsNumber;
  step(() => {
    for (let taken = 0; taken < perSecond / 32; taken++) replay.forward();
  });
  if (!replay.finished) timer = setTimeout(act(tick), 1000 / Math.min(perSecond, 32));
}

function play() {
  if (timer) return pause();
  if (replay.finished) replay.go("B1", 0);
  tick();
}

function refold(wanted) {
  view.refold(wanted);
  if (view.chosen !== replay.node) choose(view.chosen);
}

function sibling(offset) {
  const siblings = replay.node ? tree.children(tree.parent[replay.node]) : [];
  return siblings[siblings.indexOf(replay.node) + offset];
}

/** An action, followed by showing its effect. */
function act(action) {
  return (event) => {
    action(event);
    show();
  };
}

/** The id of each action's button, if it has one, its keys, and what it does. */
const ACTIONS = [
  ["play", [" "], play],
  ["forward", ["ArrowRight"], () => step(() => replay.forward())],
  ["back", ["ArrowLeft"], () => step(() => replay.back())],
  ["restart", ["Home"], () => step(() => replay.go("B1", 0))],
  ["next-solution", ["n"], () => choose(tree.solutions.find((node) => node > replay.node) ?? tree.solutions[0])],
  [
    "previous-solution",
    ["p"],
    () => choose(tree.solutions.findLast((node) => node < replay.node) ?? tree.solutions.at(-1)),
  ],
  ["fold", ["f"], () => refold((node, folded) => (node === replay.node ? !folded : folded))],
  ["fold-failures", ["h"], () => refold((node) => !tree.solutionsBelow[node] && node > 0)],
  ["unfold-all", ["u"], () => refold(() => false)],
  ["zoom-in", ["+", "="], () => view.magnify(2)],
  ["zoom-out", ["-"], () => view.magnify(1 / 2)],
  ["fit", ["0"], () => view.fit()],
  [null, ["ArrowUp"], () => choose(tree.parent[replay.node])],
  [null, ["ArrowDown"], () => choose(tree.children(replay.node)[0])],
  [null, [","], () => choose(sibling(-1))],
  [null, ["."], () => choose(sibling(1))],
];

for (const [id, , action] of ACTIONS) if (id) byId(id).addEventListener("click", act(action));

// A control that the mouse has used gives the keys back. One reached with Tab keeps those that work it.
addEventListener("click", (event) => event.detail && document.activeElement.blur());
addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const [, , action] = ACTIONS.find(([, keys]) => keys.includes(key)) ?? [];
  const taken = event.target.matches("input") || (event.target.matches("button") && key === " ");
  if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act(action)();
});

let travel = 0; // how far the pointer has moved since it went down, to tell a drag from a click
let pointer = null;
stage.addEventListener("pointerdown", (event) => {
  [travel, pointer] = [0, event];
  stage.setPointerCapture(event.pointerId);
});
stage.addEventListener("pointermove", (event) => {
  if (!stage.hasPointerCapture(event.pointerId) || event.pointerId !== pointer.pointerId) return;
  const [right, down] = [event.clientX - pointer.clientX, event.clientY - pointer.clientY];
  [travel, pointer] = [travel + Math.hypot(right, down), event];
  if (travel > 4) view.pan(right, down);
  redraw();
});
stage.addEventListener("click", (event) => {
  const node = view.at(event.offsetX, event.offsetY);
  if (travel > 4 || node === undefined) return;
  choose(node);
  if (event.detail === 2) refold((other, folded) => (other === node ? !folded : folded));
  show();
});
stage.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) view.pan(-event.deltaX, 0);
    else view.magnify(2 ** (-event.deltaY / (event.ctrlKey ? 60 : 240)), event.offsetX, event.offsetY);
    redraw();
  },
  { passive: false },
);
new ResizeObserver(() => {
  view.resize();
  view.draw();
}).observe(stage);

byId("note").textContent = tree.data.note;
byId("cut-legend").hidden = !byId("cut").textContent;
byId("next-solution").disabled = byId("previous-solution").disabled = !tree.solutions.length;
buildProfile(tree);
view.fit();
show();
