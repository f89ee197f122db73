// Shows the position of any move that is clicked. The page holds each position, so this knows no rules.
const KINDS = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const SIZE = 45;

function shape(board, name, file, rank, attributes) {
  const element = document.createElementNS(board.namespaceURI, name);
  const [x, y] = board.dataset.flipped === "1" ? [7 - file, rank] : [file, 7 - rank];
  for (const [key, value] of Object.entries({ x: SIZE * x, y: SIZE * y, ...attributes })) {
    element.setAttribute(key, value);
  }
  return element;
}

function shapesOf(board, { placement, uci }) {
  const shapes = (uci.match(/[a-h][1-8]/g) ?? []).map(([file, rank]) =>
    shape(board, "rect", "abcdefgh".indexOf(file), rank - 1, { class: "last", width: SIZE, height: SIZE }),
  );
  placement.split("/").forEach((row, index) => {
    [...row.replace(/\d/g, (count) => ".".repeat(count))].forEach((letter, file) => {
      const kind = KINDS[letter.toLowerCase()];
      const colour = letter === letter.toLowerCase() ? "black" : "white";
      if (kind) shapes.push(shape(board, "use", file, 7 - index, { href: `#${colour}-${kind}` }));
    });
  });
  return shapes;
}

for (const study of document.querySelectorAll(".study")) {
  const board = study.querySelector(".board");
  const position = board.querySelector(".position");
  const caption = study.querySelector("figcaption");
  const first = { shapes: [...position.children], caption: caption?.textContent };
  const moves = [...study.querySelectorAll(".move")];
  let current = -1;

  const show = (index) => {
    current = Math.min(Math.max(index, -1), moves.length - 1);
    const move = moves[current];
    for (const each of moves) each.classList.toggle("current", each === move);
    position.replaceChildren(...(move ? shapesOf(board, move.dataset) : first.shapes));
    if (caption) caption.textContent = move ? `After ${move.textContent}` : first.caption;
  };

  study.querySelector(".steps").hidden = false;
  study.addEventListener("click", ({ target }) => {
    if (target.matches(".move")) show(moves.indexOf(target));
    else if (target.matches("[data-step]")) show(current + Number(target.dataset.step));
    else if (target.matches("[data-reset]")) show(-1);
  });
  study.addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") show(current + (key === "ArrowLeft" ? -1 : 1));
  });
}
