const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** The first signal asks for a tidy stop. The second gets its default, which the journal makes safe too. */
export class Interrupts {
  readonly #stopping = new AbortController();
  readonly signal = this.#stopping.signal;
  readonly #stop = () => this.#stopping.abort();

  listen(): void {
    for (const name of SIGNALS) process.once(name, this.#stop);
  }

  /** Leaves the signals to `work`, which gives them its own meaning. */
  async without<Result>(work: () => Promise<Result>): Promise<Result> {
    for (const name of SIGNALS) process.off(name, this.#stop);
    try {
      return await work();
    } finally {
      this.listen();
    }
  }
}
