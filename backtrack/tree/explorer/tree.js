/** The tree that data.py describes. A node is its index in preorder, so a subtree is a run of indices. */
class Tree {
  constructor(data) {
    this.data = data;
    this.level = data.level;
    this.length = data.level.length;
    this.parent = new Int32Array(this.length);
    this.size = new Int32Array(this.length).fill(1);
    this.solutionsBelow = new Int32Array(this.length);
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

  candidate(node, position) {
    return this.data.texts[this.data.domains[this.data.domain[node]][position]];
  }

  /** The node's place among its parent's candidates. */
  position(node) {
    return this.data.position[node];
  }

  value(node) {
    return this.candidate(this.parent[node], this.position(node));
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

  /** The rendering as rows of squares, or null if it is no board. */
  board(node) {
    const lines = this.rendering(node) ?? [];
    const row = new RegExp(`^(?:${this.data.square})+$`, "u");
    if (lines.length < 2 || !lines.every((line) => row.test(line))) return null;
    const square = new RegExp(this.data.square, "gu");
    const rows = lines.map((line) => Array.from(line.matchAll(square), (found) => found[1].trim()));
    return rows.every((squares) => squares.length === rows[0].length) ? rows : null;
  }
}
