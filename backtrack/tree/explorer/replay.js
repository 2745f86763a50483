/** Algorithm B, forwards and backwards. A moment is a step, the node it is at, and a position in that node's domain. */
class Replay {
  constructor(tree) {
    this.tree = tree;
    this.go("B1", 0);
  }

  go(step, node, position = -1) {
    if (node !== this.node) {
      this.children = new Map(this.tree.children(node).map((child) => [this.tree.position(child), child]));
    }
    Object.assign(this, { step, node, position });
    return true;
  }

  /** The node that the present candidate leads to, or undefined if it is rejected. */
  get child() {
    return this.children.get(this.position);
  }

  get finished() {
    const { tree, step, node } = this;
    return tree.data.cutPath ? node === tree.length - 1 && step === "B2" : node === 0 && step === "B5";
  }

  /** The last node that the search has visited by now. */
  get reached() {
    let last = this.step === "B1" ? -1 : this.node;
    for (const [position, child] of this.children) {
      if (position < this.position || (position === this.position && this.step !== "B3"))
        last = this.tree.after(child) - 1;
    }
    return last;
  }

  get atSolution() {
    return this.step === "B2" && this.tree.kind(this.node) === "solution";
  }

  /** The first solution that the search has yet to visit. After the last comes the first again. */
  get nextSolution() {
    const { tree, reached } = this;
    return tree.solutions.find((node) => node > reached) ?? tree.solutions[0];
  }

  /** The solution that the search visited last, not counting the node it is at. */
  get previousSolution() {
    const { tree, reached } = this;
    return tree.solutions.findLast((node) => node <= reached && node !== this.node) ?? tree.solutions.at(-1);
  }

  /** Take a step, and tell whether there was one to take. */
  forward() {
    const { tree, node, position, child } = this;
    if (this.finished) return false;
    switch (this.step) {
      case "B1":
        return this.go("B2", node);
      case "B3":
        return child ? this.go("B2", child) : this.go("B4", node, position);
      case "B5":
        return this.go("B4", tree.parent[node], tree.position(node));
      default:
        return this.go(position + 1 < tree.tried(node) ? "B3" : "B5", node, position + 1);
    }
  }

  /** Undo `forward`. */
  back() {
    const { tree, node, position, child } = this;
    switch (this.step) {
      case "B1":
        return false;
      case "B2":
        return node ? this.go("B3", tree.parent[node], tree.position(node)) : this.go("B1", node);
      case "B4":
        return child ? this.go("B5", child, tree.tried(child)) : this.go("B3", node, position);
      default:
        return this.go(position ? "B4" : "B2", node, position - 1);
    }
  }

  /** What the step does, in words. */
  get story() {
    const { tree, node, position } = this;
    const level = tree.level[node];
    switch (this.step) {
      case "B1":
        return "Set up the state. The prefix is empty.";
      case "B2": {
        const visit = tree.kind(node) === "solution" ? " The prefix is a solution: visit it." : "";
        if (this.finished || level === tree.data.cutLevel)
          return `Enter level ${level}.${visit} The trace is cut here.`;
        return `Enter level ${level}.${visit} ${tree.tried(node) ? "Take the first candidate" : "There is no candidate"}.`;
      }
      case "B3":
        return `Try ${tree.candidate(node, position)}. ${this.child ? "It holds, so update and go down" : "It is rejected"}.`;
      case "B4":
        if (position + 1 < tree.tried(node)) return "Take the next candidate.";
        return level < tree.data.given ? "The trace leaves out the other candidates." : "That was the last candidate.";
      default:
        return node
          ? `Go up to level ${level - 1}, and undo ${tree.choice(node)}.`
          : `Nothing is left to try: the ${tree.cutBelow[0] || tree.data.given ? "trace" : "search"} is over.`;
    }
  }
}
