// Runs `deskhand serve --stdio`, and pairs its responses with requests.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Writable } from "node:stream";
import { DeskhandError, type Failure } from "./errors.js";

interface Response {
  id: number | null;
  result?: unknown;
  error?: { data: Failure };
}

export class Connection {
  readonly #input: Writable;
  readonly #ended: Promise<void>;
  readonly #pending = new Map<number, (response: Omit<Response, "id">) => void>();
  readonly #waits = new Set<number>();
  #nextId = 1;
  #lost: Failure | undefined;

  constructor(program: string, args: string[], env: Record<string, string | undefined>) {
    const child = spawn(program, ["serve", "--stdio", ...args], { env });
    let said = "";
    this.#input = child.stdin;
    // A write to a server that has gone is reported when it closes.
    child.stdin.on("error", () => {});
    child.stderr.on("data", (data) => (said = (said + data).slice(-2000)));
    child.on("error", (error) => (said = error.message));
    createInterface({ input: child.stdout }).on("line", (line) => {
      const response = JSON.parse(line) as Response;
      // Only waits are answered out of order, so a line that could not be read is the oldest other.
      const ids = response.id === null ? [...this.#pending.keys()] : [response.id];
      const id = ids.find((it) => !this.#waits.has(it)) ?? ids.at(-1) ?? 0;
      this.#pending.get(id)?.(response);
    });
    this.#ended = new Promise((resolve) =>
      child.on("close", () => {
        const why = said.trim() || "the server has ended";
        const data = lost(why, child.pid === undefined ? "no" : "unknown");
        this.#lost = lost(why, "no");
        for (const settle of this.#pending.values()) settle({ error: { data } });
        resolve();
      }),
    );
  }

  request(method: string, params: object, signal?: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#lost) throw new DeskhandError(this.#lost);
      const id = this.#nextId++;
      this.#send({ id, method, params });
      if (method === "wait" || method === "expect") this.#waits.add(id);
      const cancel = () => this.#cancel(id);
      signal?.addEventListener("abort", cancel);
      this.#pending.set(id, ({ result, error }) => {
        this.#pending.delete(id);
        this.#waits.delete(id);
        signal?.removeEventListener("abort", cancel);
        if (error) reject(new DeskhandError(error.data));
        else resolve(result);
      });
    });
  }

  close(): Promise<void> {
    if (!this.#lost) {
      for (const id of this.#pending.keys()) this.#cancel(id);
      this.#lost = lost("this has been closed", "no");
      this.#input.end();
    }
    return this.#ended;
  }

  #cancel(id: number): void {
    this.#send({ method: "$/cancelRequest", params: { id } });
  }

  #send(message: object): void {
    this.#input.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  }
}

function lost(message: string, delivered: Failure["delivered"]): Failure {
  const hint = "check that `deskhand --version` runs, and open a new Desktop";
  return { code: "session_lost", message, hint, delivered, details: {} };
}
