import type { Commands } from "./commands.js";
import { Connection } from "./connection.js";

export type * from "./commands.js";
export { DeskhandError, type Failure } from "./errors.js";

export interface DesktopOptions {
  /** On a virtual desktop, which ends with `close` unless a session is named. */
  virtual?: boolean;
  /** Share this session, in place of having one of its own. */
  session?: string;
  /** The deskhand command (default: $DESKHAND, or `deskhand` on PATH). */
  program?: string;
  /** Stands in for this process's environment. */
  env?: Record<string, string | undefined>;
}

export type Method = keyof Commands;
export type Params<M extends Method> = Commands[M]["params"];
export type Result<M extends Method> = Commands[M]["result"];

export interface CallOptions {
  /** Cancels the command. An AbortSignal. */
  signal?: { readonly aborted: boolean };
}

type Arguments<M extends Method> = {} extends Params<M>
  ? [params?: Params<M>, options?: CallOptions]
  : [params: Params<M>, options?: CallOptions];

/** A session. Its calls run in the order in which they were made, but a wait holds none up. */
export class Desktop {
  readonly #connection: Connection;

  private constructor({ virtual, session, program, env = process.env }: DesktopOptions) {
    const args = [virtual ? "--virtual" : "--private", ...(session ? [`--session=${session}`] : [])];
    const own = virtual ? { DESKHAND_SESSION: "" } : {};
    program ??= env.DESKHAND ?? "deskhand";
    this.#connection = new Connection(program, args, { ...env, ...own, DESKHAND_JSON: "" });
  }

  static async open(options: DesktopOptions = {}): Promise<Desktop> {
    const desktop = new Desktop(options);
    try {
      await desktop.call("status");
    } catch (error) {
      await desktop.close();
      throw error;
    }
    return desktop;
  }

  /** Run a command. It rejects with a DeskhandError. */
  call<M extends Method>(method: M, ...[params, options]: Arguments<M>): Promise<Result<M>> {
    const signal = options?.signal as AbortSignal | undefined;
    return this.#connection.request(method, params ?? {}, signal) as Promise<Result<M>>;
  }

  /** Cancel what is under way, and end the session if it is its own. */
  close(): Promise<void> {
    return this.#connection.close();
  }
}
