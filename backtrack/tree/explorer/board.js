const MOST_SQUARES = 2500;
const NAMED_SQUARE = /\brow (\d+)\W+column (\d+)\b|\br(\d+)c(\d+)\b/i;

/** The panel that shows a node's rendering: as a board if it is one, and else as text. A square is [row, column]. */
class Board {
  constructor(tree, panel) {
    Object.assign(this, { tree, panel, node: null });
    this.clues = tree.board(0) ?? [];
    this.hasClues = this.clues.some((row) => row.some(Boolean));
    this.firstNumber = this.findFirstNumber();
    byId("clue-legend").hidden = byId("guess-legend").hidden = !this.hasClues;
  }

  /** Whether the plugin counts rows and columns from 0 or 1. A choice that fills one square tells; else custom does. */
  findFirstNumber() {
    const { tree } = this;
    for (let node = 1; node < Math.min(tree.length, 200); node++) {
      const [row] = this.numbersIn(tree.choice(node)) ?? [];
      const filled = row === undefined ? [] : this.filled(tree.board(tree.parent[node]), tree.board(node));
      if (filled.length === 1) return row - filled[0][0] === 1 ? 1 : 0;
    }
    return NAMED_SQUARE.exec(tree.data.texts[0] ?? "")?.[3] ? 1 : 0;
  }

  /** The row and column in words such as "row 3: column 5" or "5 in r1c1". */
  numbersIn(words) {
    return NAMED_SQUARE.exec(words)?.slice(1).filter(Boolean).map(Number);
  }

  /** The squares that hold something new after a change. */
  filled(before, after) {
    if (!before || !after) return [];
    return after.flatMap((texts, row) =>
      texts.flatMap((text, column) => (text && text !== before[row]?.[column] ? [[row, column]] : [])),
    );
  }

  /** The squares that a choice is about: those that it fills, or else the one that its words name. */
  squaresOf(words, before, after) {
    const [filled, named] = [this.filled(before, after), this.numbersIn(words)];
    return filled.length || !named ? filled : [named.map((count) => count - this.firstNumber)];
  }

  show(replay) {
    const { tree } = this;
    const { node, step, position, child } = replay;
    if (node !== this.node) this.enter(node);
    if (!this.rows) return;
    const mood = step === "B3" ? (child ? "holds" : "fails") : step === "B4" && child ? "undone" : "";
    const tried = mood ? this.squaresOf(tree.candidate(node, position), this.rows, child && tree.board(child)) : [];
    this.paint([...this.newest.map((square) => [square, "new"]), ...tried.map((square) => [square, mood])]);
  }

  enter(node) {
    const { tree, panel } = this;
    const [lines, rows, kept] = [tree.rendering(node), tree.board(node), tree.data.edit.length];
    this.node = node;
    this.rows = rows && rows.length * rows[0].length <= MOST_SQUARES ? rows : null;
    byId("board-legend").hidden = !this.rows;
    if (this.rows) {
      this.newest = node ? this.squaresOf(tree.choice(node), tree.board(tree.parent[node]), rows) : [];
      this.layOut(rows.length, rows[0].length);
      panel.firstChild.title = lines.join("\n");
      panel.firstChild.style.setProperty("--letters", Math.max(1, ...rows.flat().map((text) => text.length)));
    } else if (lines) {
      panel.replaceChildren(this.text(lines, tree.rendering(tree.parent[node]) ?? lines));
    } else {
      panel.replaceChildren(kept ? `The page has room for the first ${counted(kept, "rendering")}.` : "");
    }
  }

  /** A rendering as text, in which the new words stand out. */
  text(lines, before) {
    const old = new Set(before);
    const marked = (line, at) => {
      const words = (before[at] ?? "").split(/( +)/);
      return line.split(/( +)/).map((word, i) => (i % 2 || !word || word === words[i] ? word : element("mark", "", word)));
    };
    const shown = element("pre", "");
    const plain = lines.join("\n").length > 4 * MOST_SQUARES; // marking so much would slow the replay
    if (plain) shown.append(lines.join("\n"));
    else lines.forEach((line, at) => shown.append(at ? "\n" : "", ...(old.has(line) ? [line] : marked(line, at))));
    return shown;
  }

  /** The squares are kept from node to node: laying out hundreds afresh would be most of the time that a click takes. */
  layOut(rows, columns) {
    if (this.panel.firstChild?.dataset?.shape === `${rows}×${columns}`) return;
    const longest = Math.max(rows, columns);
    const stride = longest > 25 ? 5 : longest > 12 ? 2 : 1;
    const label = (at) => element("small", "", at % stride ? "" : `${at + this.firstNumber}`);
    const grid = element("div", "squares", element("small", ""), ...Array.from({ length: columns }, (_, at) => label(at)));
    this.squares = Array.from({ length: rows }, () => Array.from({ length: columns }, () => element("span", "")));
    this.squares.forEach((squares, row) => grid.append(label(row), ...squares));
    Object.assign(grid, { role: "img", style: `--columns: ${columns}; --longest: ${longest}` });
    grid.dataset.shape = `${rows}×${columns}`;
    this.panel.replaceChildren(grid);
  }

  /** Fill the squares in, and give some of them a class. */
  paint(marks) {
    const { rowBoxes, columnBoxes } = this.tree.data.board;
    const classes = this.rows.map((texts, row) =>
      texts.map((text, column) => {
        const dark = ((rowBoxes[row] ?? row) + (columnBoxes[column] ?? column)) % 2 ? "dark" : "light";
        const source = text && this.hasClues ? (text === this.clues[row]?.[column] ? " clue" : " guess") : "";
        return dark + source + (/[^ -~]/.test(text) ? " symbol" : "");
      }),
    );
    for (const [[row, column], name] of marks) if (classes[row]?.[column]) classes[row][column] += ` ${name}`;
    this.squares.forEach((squares, row) =>
      squares.forEach((square, column) => {
        if (square.className !== classes[row][column]) square.className = classes[row][column];
        if (square.textContent !== this.rows[row][column]) square.textContent = this.rows[row][column];
      }),
    );
  }
}
