// A tree that is being looked through and edited. Components that read it are drawn again when it changes.
import { batch, signal } from "@preact/signals";
import { type Colour, otherColour, type Played, playLine, playSans, type Shape } from "@/chess";
import { toggled } from "./glyphs";
import { withShapes, withWords } from "./notes";
import {
  branches,
  flatten,
  isMainLine,
  lineFrom,
  makeNode,
  pathTo,
  rootOf,
  type TreeData,
  type TreeNode,
} from "./tree";

type Fields = Partial<Pick<TreeNode, "children" | "comments" | "starting" | "nags">>;
type Change = [node: TreeNode, fields: Fields];

/** What takes the tree one edit back or forward. */
interface Step {
  changes: Change[];
  cursor: TreeNode;
  /** Edits in a row with the same name, such as the letters of one comment, are undone together. */
  name?: string;
}

/** A line that is on the board without being in the tree, such as a refutation. */
export interface Aside {
  /** Where the user was when it was called up. */
  anchor: TreeNode;
  nodes: TreeNode[];
}

function apply(changes: Change[]): Change[] {
  const reverse = changes.map(([node, fields]): Change => {
    const { children, comments, starting, nags } = node;
    Object.assign(node, fields);
    return [node, { children, comments, starting, nags }];
  });
  return reverse.reverse();
}

export class Study {
  readonly root: TreeNode;
  readonly chess960: boolean;
  /** Goes up with every edit. */
  readonly edits = signal(0);
  readonly orientation = signal<Colour>("white");
  private readonly heading;
  private readonly cursor;
  private readonly shownAside = signal<Aside | null>(null);
  private undos: Step[] = [];
  private redos: Step[] = [];

  /** The main line of a `locked` tree is a game that was played, and stays as it is. */
  constructor(
    data: TreeData,
    readonly locked = false,
  ) {
    this.root = rootOf(data);
    this.chess960 = data.chess960;
    this.heading = signal({ tags: data.tags, played: data.played });
    this.cursor = signal(this.root);
  }

  /** The move whose position is on the board. */
  get node(): TreeNode {
    this.edits.value;
    return this.cursor.value;
  }

  get aside(): Aside | null {
    return this.shownAside.value;
  }

  /** The root comes first, so an index is a number of plies played. */
  get mainLine(): TreeNode[] {
    this.edits.value;
    return lineFrom(this.root);
  }

  get tags(): Record<string, string> {
    return this.heading.value.tags;
  }

  /** Whether the main line is still that of the players in the tags. */
  get isAsPlayed(): boolean {
    const { played } = this.heading.value;
    return !!played?.length && String(played) === String(this.mainMoves());
  }

  get canUndo(): boolean {
    return this.edits.value > 0 && this.undos.length > 0;
  }

  get canRedo(): boolean {
    return this.edits.value > 0 && this.redos.length > 0;
  }

  data(): TreeData {
    return { fen: this.root.fen, chess960: this.chess960, ...this.heading.peek(), nodes: flatten(this.root) };
  }

  /** As the server takes a position: with the moves that lead to it. */
  position(node = this.node) {
    return { fen: this.root.fen, chess960: this.chess960, moves: pathTo(node).map(({ uci }) => uci) };
  }

  go(node: TreeNode): void {
    batch(() => {
      if (!this.aside?.nodes.includes(node)) this.shownAside.value = null;
      this.cursor.value = node;
    });
  }

  goToPly(plies: number): void {
    const line = this.mainLine;
    this.go(line[Math.max(0, Math.min(plies, line.length - 1))] ?? this.root);
  }

  flip(): void {
    this.orientation.value = otherColour(this.orientation.value);
  }

  /** Show `count` moves of a line in SAN, without adding it. Forward then follows it, and an edit adds it. */
  showLine(from: TreeNode, sans: readonly string[], count = 1): void {
    const anchor = this.aside?.anchor ?? this.node;
    const nodes = this.chain(from, playSans(from.fen, sans, this.chess960));
    batch(() => {
      this.shownAside.value = { anchor, nodes };
      this.go(nodes[Math.min(count, nodes.length) - 1] ?? anchor);
    });
  }

  /** Put the whole of the shown line into the tree. */
  keepAside(): void {
    const nodes = this.aside?.nodes ?? [];
    if (!nodes[0]?.parent) return;
    const shown = nodes.indexOf(this.node);
    this.add(nodes[0].parent, nodes, shown);
  }

  /** Follow moves in UCI from the present position, adding those that are new. */
  play(...ucis: string[]): void {
    this.keepAside();
    this.add(this.node, playLine(this.node.fen, ucis, this.chess960), -1);
  }

  setComment(words: string, field: "comments" | "starting" = "comments"): void {
    this.keepAside();
    this.edit([[this.node, { [field]: withWords(this.node[field], words) }]], this.node, `${field} ${this.node.id}`);
  }

  setShapes(shapes: Shape[]): void {
    this.keepAside();
    this.edit([[this.node, { comments: withShapes(this.node.comments, shapes) }]]);
  }

  toggleGlyph(nag: number): void {
    this.keepAside();
    if (this.node.parent) this.edit([[this.node, { nags: toggled(this.node.nags, nag) }]]);
  }

  /** With `isPlayed`, the tags are those of a real game whose moves are the main line. */
  setTags(tags: Record<string, string>, isPlayed: boolean): void {
    batch(() => {
      this.heading.value = { tags, played: isPlayed ? this.mainMoves() : null };
      this.edits.value++;
    });
  }

  /** The first move of the innermost variation that the present move is in. */
  get branch(): TreeNode | undefined {
    return this.aside ? undefined : pathTo(this.node).findLast(branches);
  }

  get canPromote(): boolean {
    const { branch } = this;
    if (!branch?.parent) return false;
    return !(this.locked && isMainLine(branch.parent) && branch.parent.children[1] === branch);
  }

  /** Move the present variation one place up. */
  promote(): void {
    const { branch } = this;
    if (!branch?.parent || !this.canPromote) return;
    const others = branch.parent.children.filter((each) => each !== branch);
    const children = others.toSpliced(branch.parent.children.indexOf(branch) - 1, 0, branch);
    this.edit([[branch.parent, { children }]]);
  }

  makeMainLine(): void {
    if (this.locked || !this.branch) return;
    const first = (node: TreeNode, parent = node.parent as TreeNode): Change => [
      parent,
      { children: [node, ...parent.children.filter((each) => each !== node)] },
    ];
    this.edit(
      pathTo(this.node)
        .filter(branches)
        .map((node) => first(node)),
    );
  }

  get canDelete(): boolean {
    return this.node.parent !== null && !this.aside && !(this.locked && isMainLine(this.node));
  }

  /** The present move, and all that follows it. */
  delete(): void {
    const { node } = this;
    if (!node.parent || !this.canDelete) return;
    this.edit([[node.parent, { children: node.parent.children.filter((each) => each !== node) }]], node.parent);
  }

  undo(): void {
    this.travel(this.undos, this.redos);
  }

  redo(): void {
    this.travel(this.redos, this.undos);
  }

  private mainMoves(): string[] {
    return this.mainLine.slice(1).map(({ uci }) => uci);
  }

  /** New nodes, each the child of the one before. `parent` does not list the first. */
  private chain(parent: TreeNode, moves: readonly Played[]): TreeNode[] {
    const nodes: TreeNode[] = [];
    for (const { uci, san, fen } of moves) {
      const last = nodes.at(-1);
      const node = makeNode(last ?? parent, { uci, san, fen });
      if (last) last.children = [node];
      nodes.push(node);
    }
    return nodes;
  }

  /** Add a line as one edit, and go to its move at index `shown`. */
  private add(from: TreeNode, moves: readonly Played[], shown: number): void {
    const known: TreeNode[] = [];
    let parent = from;
    for (const move of moves) {
      // A played game cannot go on, so what follows its end is a variation that repeats its last move.
      if (this.locked && parent.parent && parent === this.mainLine.at(-1)) {
        const { uci, parent: before } = parent;
        const twin = before.children.find((each, index) => index > 0 && each.uci === uci);
        if (!twin) {
          const added = this.chain(before, [parent, ...moves.slice(known.length)]);
          const cursor = [...known, ...added.slice(1)].at(shown);
          this.edit([[before, { children: [...before.children, ...added.slice(0, 1)] }]], cursor);
          return;
        }
        parent = twin;
      }
      const child = parent.children.find(({ uci }) => uci === move.uci);
      if (!child) break;
      known.push(child);
      parent = child;
    }
    const added = this.chain(parent, moves.slice(known.length));
    const cursor = [...known, ...added].at(shown) ?? from;
    if (added[0]) this.edit([[parent, { children: [...parent.children, added[0]] }]], cursor);
    else this.go(cursor);
  }

  private edit(changes: Change[], cursor = this.node, name?: string): void {
    const step = { changes: apply(changes), cursor: this.aside?.anchor ?? this.node, name };
    if (!name || this.undos.at(-1)?.name !== name || this.redos.length) this.undos.push(step);
    this.redos = [];
    this.edited(cursor);
  }

  private travel(from: Step[], to: Step[]): void {
    const step = from.pop();
    if (!step) return;
    to.push({ changes: apply(step.changes), cursor: this.aside?.anchor ?? this.node });
    this.edited(step.cursor);
  }

  private edited(cursor: TreeNode): void {
    batch(() => {
      this.go(cursor);
      this.edits.value++;
    });
  }
}
