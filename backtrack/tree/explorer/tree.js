/** The tree that data.py describes. A node is its index in preorder, so a subtree is a run of indices. */
class Tree {
  constructor(data) {
    this.data = data;
    this.level = data.level;
    this.length = data.level.length;
    this.parent = new Int32Array(this.length);
    this.size = new Int32Array(this.length).fill(1);
    this.solutionsBelow = new Int32Array(this.length);
    this.cutBelow = Uint8Array.from(data.kind, (_, node) => this.kind(node) === "cut short");
    this.solutions = [];

    const path = [];
    this.level.forEach((level, node) => {
      this.parent[node] = level ? path[level - 1] : -1;
      path[level] = node;
      if (this.kind(node) === "solution") this.solutions.push(node);
    });
    this.depth = path.length - 1;
    for (const node of this.solutions) this.solutionsBelow[node] = 1;
    for (let node = this.length - 1; node > 0; node--) {
      this.size[this.parent[node]] += this.size[node];
      this.solutionsBelow[this.parent[node]] += this.solutionsBelow[node];
      this.cutBelow[this.parent[node]] |= this.cutBelow[node];
    }
  }

  kind(node) {
    return this.data.kinds[this.data.kind[node]];
  }

  /** The node that follows this one's subtree. */
  after(node) {
    return node + this.size[node];
  }

  /** Whether the trace lacks part of the node's subtree because it stopped there. */
  unfinished(node) {
    return this.after(node) === this.length && this.level[node] < this.data.cutPath;
  }

  /** Whether the node's subtree is known to hold no solution. */
  failed(node) {
    return !this.solutionsBelow[node] && !this.cutBelow[node];
  }

  children(node) {
    const children = [];
    for (let child = node + 1; child < this.after(node); child = this.after(child)) children.push(child);
    return children;
  }

  /** The nodes from the root to this one. */
  path(node) {
    const path = [];
    for (; node >= 0; node = this.parent[node]) path.push(node);
    return path.reverse();
  }

  /** The nodes on each level of a subtree. */
  profile(node) {
    const counts = new Int32Array(this.depth + 1);
    for (let below = node; below < this.after(node); below++) counts[this.level[below]]++;
    return counts;
  }

  /** How many candidates were tried below the node. */
  tried(node) {
    return this.data.domains[this.data.domain[node]].length;
  }

  /** A candidate in the plugin's words, such as "row 3: column 5". */
  candidate(node, position) {
    return this.data.texts[this.data.domains[this.data.domain[node]][position]];
  }

  /** What the words for all candidates on a level start with, such as "row 3: column". */
  heading(level) {
    return (this.data.headings[level] ?? "").replace(/:? $/, "");
  }

  /** A candidate's words without the heading of its level. */
  brief(node, position) {
    const [words, heading] = [this.candidate(node, position), this.data.headings[this.level[node]]];
    return words.startsWith(heading) ? words.slice(heading.length) : words;
  }

  /** The node's place among its parent's candidates. */
  position(node) {
    return this.data.position[node];
  }

  /** The choice that leads to a node, in full. */
  choice(node) {
    return this.candidate(this.parent[node], this.position(node));
  }

  /** The choice that leads to a node, in brief. */
  value(node) {
    return this.brief(this.parent[node], this.position(node));
  }

  /** The lines that `render` gave, or null if the page lacks them. */
  rendering(node) {
    if (!(node in this.data.edit)) return null;
    const lines = [];
    for (const above of this.path(node)) {
      const [length, changes] = this.data.edits[this.data.edit[above]];
      lines.length = length;
      for (const [number, line] of changes) lines[number] = line;
    }
    return lines;
  }

  /** The rendering as rows of squares, or null if it is no board. This is `BoardReader.read`. */
  board(node) {
    const notation = this.data.board;
    const [row, rule] = [notation.row, notation.rule].map((pattern) => new RegExp(`^(?:${pattern})$`, "u"));
    const lines = (this.rendering(node) ?? []).filter((line) => !rule.test(line));
    if (lines.length < 2 || !lines.every((line) => row.test(line))) return null;
    const [square, symbols] = [new RegExp(notation.square, "gu"), new Map(notation.symbols)];
    const marks = lines.map((line) => Array.from(line.matchAll(square), ([, mark = ""]) => mark.trim()));
    const rows = marks.map((squares) => squares.map((mark) => symbols.get(mark) ?? mark));
    return rows.every((squares) => squares.length === rows[0].length) ? rows : null;
  }
}
