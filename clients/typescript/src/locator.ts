import { readFile, unlink } from "node:fs/promises";
import type { Match, Outcome, Rect } from "./commands.js";
import { DeskhandError, type Failure } from "./errors.js";
import type { Acting, Ask, Method, Params, Waiting } from "./scope.js";
import { literal, Searchable } from "./searchable.js";

/** From an element's corner, in pixels or in percent: [120, 80] or ["50%", "25%"]. */
export type Offset = readonly [number | string, number | string];
/** `{ secret: "PW" }` takes the text from $DESKHAND_SECRET_PW, and masks it from then on. */
export type Input = string | { secret: string };

export interface Format {
  font: string | null;
  size: number | null;
  bold: boolean | null;
  italic: boolean | null;
  underline: boolean | null;
  color: string | null;
  background: string | null;
  align: string | null;
  style: string | null;
}

type Pointing = Acting & { position?: Offset };
type Holding = Acting & { modifiers?: readonly string[] };
type Clicking = Pointing & Holding & { button?: "left" | "right" | "middle"; count?: number };
type Own<M extends Method, Name extends keyof Params<M>> = Pick<Params<M>, Name>;

const textOf = (input: Input) =>
  typeof input === "object" ? { secret: input.secret } : { text: input };
const held = ({ modifiers, ...rest }: Holding) => ({
  ...rest,
  modifiers: modifiers?.join("+") || undefined,
});

/** Finds its element each time that it is used. An action needs it to match exactly one. */
export class Locator extends Searchable {
  readonly #ask: Ask;

  constructor(
    ask: Ask,
    readonly selector: string,
  ) {
    super();
    this.#ask = ask;
  }

  /** Inside this one. */
  locator(selector: string): Locator {
    return new Locator(this.#ask, `${this.selector} >> ${selector}`);
  }

  /** Counted from 0. */
  nth(index: number): Locator {
    return new Locator(this.#ask, `${this.selector} index=${index}`);
  }

  first(): Locator {
    return this.nth(0);
  }

  last(): Locator {
    return this.nth(-1);
  }

  /** Run a command with this as its target. */
  call<M extends Method>(method: M, params: Omit<Params<M>, "target"> | {} = {}) {
    return this.#ask(method, { target: this.selector, ...params });
  }

  click({ button = "left", ...options }: Clicking = {}): Promise<Outcome> {
    return this.#point("click", { ...held(options), ...(button !== "left" && { [button]: true }) });
  }

  dblclick(options: Pointing = {}): Promise<Outcome> {
    return this.#point("double-click", options);
  }

  hover(options: Pointing = {}): Promise<Outcome> {
    return this.#point("hover", options);
  }

  /** For a destination in another window, make its locator from a ref. */
  dragTo(destination: Locator, options: Holding = {}): Promise<Outcome> {
    const ends = { source: this.selector, destination: destination.selector };
    return this.#ask("drag", { ...ends, ...held(options) });
  }

  dragBy(right: number, down: number, options: Holding = {}): Promise<Outcome> {
    return this.#ask("drag", { source: this.selector, by: `${right},${down}`, ...held(options) });
  }

  /** Press at the first point of this element, pass through the others, and let go. */
  dragAlong(path: readonly Offset[], options: Holding = {}): Promise<Outcome> {
    const [source, destination, ...then] = path.map((it) => it.join(","));
    return this.#ask("drag", { source, destination, then, on: this.selector, ...held(options) });
  }

  /** Replace the value. */
  fill(text: Input, options: Acting = {}): Promise<Outcome> {
    return this.call("fill", { ...textOf(text), ...options });
  }

  clear(options: Acting = {}): Promise<Outcome> {
    return this.call("clear", options);
  }

  /** Type with real keys. What is there stays. */
  type(text: Input, options: Acting & Own<"type", "submit" | "delay"> = {}): Promise<Outcome> {
    return this.#ask("type", { into: this.selector, ...textOf(text), ...options });
  }

  /** Focus it, and press keys. */
  async press(chords: string | readonly string[], options: Acting = {}): Promise<Outcome> {
    const { timeout, via, human, ...own } = options;
    // As one batch, so that no other call moves the focus in between.
    const steps = [
      { focus: { target: this.selector, via, human } },
      { press: { chords, via, human, ...own } },
    ];
    try {
      const done = await this.#ask("batch", { steps, timeout });
      return done.steps[1]?.data as Outcome;
    } catch (error) {
      const ran = (error as DeskhandError).details?.steps as { error: Failure }[] | undefined;
      const failure = ran?.at(-1)?.error;
      throw failure ? new DeskhandError(failure) : error;
    }
  }

  focus(options: Acting = {}): Promise<Outcome> {
    return this.call("focus", options);
  }

  check(options: Acting = {}): Promise<Outcome> {
    return this.call("check", options);
  }

  uncheck(options: Acting = {}): Promise<Outcome> {
    return this.call("uncheck", options);
  }

  selectOption(option: string | readonly string[], options: Acting = {}): Promise<Outcome> {
    return this.call("select", { option, ...options });
  }

  expand(options: Acting = {}): Promise<Outcome> {
    return this.call("expand", options);
  }

  collapse(options: Acting = {}): Promise<Outcome> {
    return this.call("collapse", options);
  }

  scrollIntoView(options: Acting = {}): Promise<Outcome> {
    return this.call("scroll-to", options);
  }

  /** One of the names that `actions` gives. */
  perform(action: string, options: Acting = {}): Promise<Outcome> {
    return this.call("perform", { action, ...options });
  }

  /** Write a block from this cell on. "=A1" is a formula, and "'007" is text. */
  fillCells(
    rows: readonly (readonly (string | number | null)[])[],
    options: Acting & Own<"fill-cells", "hidden"> = {},
  ): Promise<Outcome> {
    const quoted = (cell: string | number | null) => `"${String(cell ?? "").replaceAll('"', '""')}"`;
    const text = rows.map((row) => row.map(quoted).join("\t") + "\n").join("");
    return this.call("fill-cells", { text, ...options });
  }

  /** Select a phrase, or with null the `lines` that are given. */
  selectText(
    text: string | null,
    options: Acting & Own<"select-text", "nth" | "to" | "lines" | "before" | "after"> = {},
  ): Promise<Outcome> {
    return this.#ask("select-text", { inside: this.selector, text, ...options });
  }

  /** Replace a phrase literally, and keep its format. */
  replace(
    old: string,
    text: string,
    options: Acting & Own<"replace", "nth" | "all"> = {},
  ): Promise<Outcome> {
    return this.#ask("replace", { inside: this.selector, old, new: text, ...options });
  }

  async text(options: Own<"text", "lines" | "page" | "all"> = {}): Promise<string> {
    return warned(await this.call("text", options)).text;
  }

  async table(
    options: Own<"table", "range" | "all" | "tail" | "sheet" | "formulas" | "visible"> = {},
  ): Promise<string[][]> {
    return warned(await this.call("table", options)).rows;
  }

  /** Where words stand inside long texts, documents and sheets. */
  async matches(words: string, options: Own<"find", "limit"> = {}): Promise<Match[]> {
    try {
      const asked = { selector: literal(words), inside: this.selector, ...options };
      return warned(await this.#ask("find", asked)).matches ?? [];
    } catch (error) {
      if ((error as DeskhandError).code !== "not_found") throw error;
      // This fails if it is the element that is missing, and not the words.
      await this.#get("role");
      return [];
    }
  }

  value(): Promise<string | null> {
    return this.#get("value");
  }

  formula(): Promise<string | null> {
    return this.#get("formula");
  }

  /** The selected text, or null if the app does not tell. */
  selection(): Promise<string | null> {
    return this.#get("selection");
  }

  /** Of the selection, the caret or the cell. */
  format(): Promise<Format> {
    return this.#get("format");
  }

  actions(): Promise<string[]> {
    return this.#get("actions");
  }

  bounds(): Promise<Rect | null> {
    return this.#get("bounds");
  }

  isVisible(): Promise<boolean> {
    return this.#is("visible");
  }

  isEnabled(): Promise<boolean> {
    return this.#is("enabled");
  }

  isChecked(): Promise<boolean> {
    return this.#is("checked");
  }

  async count(): Promise<number> {
    const asked = { selector: this.selector, exact: true, count: true };
    return warned(await this.#ask("find", asked)).count;
  }

  async all(): Promise<Locator[]> {
    return Array.from({ length: await this.count() }, (_, index) => this.nth(index));
  }

  /** Wait until it is visible, or is not. */
  async waitFor({ gone, ...options }: Waiting & { gone?: boolean } = {}): Promise<void> {
    await this.call("expect", { negate: gone, ...options });
  }

  async screenshot(options: Own<"screenshot", "path" | "zoom"> = {}): Promise<Uint8Array> {
    const { path } = await this.#ask("screenshot", { of: this.selector, ...options });
    const picture = await readFile(path);
    if (!options.path) await unlink(path);
    return picture;
  }

  #point(method: "click" | "double-click" | "hover", { position, ...options }: Pointing) {
    const aim = position && { target: position.join(","), on: this.selector };
    return this.call(method, { ...aim, ...options });
  }

  async #get<Value>(what: Params<"get">["what"]): Promise<Value> {
    return (await this.call("get", { what })).value as Value;
  }

  async #is(state: Params<"is">["state"]): Promise<boolean> {
    return (await this.call("is", { state })).value === true;
  }
}

/** A note says that the app has told only a part. */
function warned<Read extends { notes?: string[] }>(read: Read): Read {
  for (const note of read.notes ?? []) process.emitWarning(note);
  return read;
}
