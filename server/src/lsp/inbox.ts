import { setTimeout as sleep } from 'node:timers/promises';
import type { MessagePort } from 'node:worker_threads';
import { AbstractMessageReader, type DataCallback, Disposable, type Message, type MessageStrategy } from './library';
import { interruptibly } from '../base/interruption';

/** A message as the relay hands it on. Those that wait their turn are numbered. */
export interface Letter {
  readonly message: Message;
  readonly number: number | undefined;
}

/** Work that ends this soon is not worth beginning again. */
const GRACE_MILLISECONDS = 2;
/** Lets what a message set going finish, such as the first findings after an edit. */
const QUIET_MILLISECONDS = 10;

/** The client's messages, and whether one waits. */
export class Inbox extends AbstractMessageReader implements MessageStrategy {
  private readonly numbers = new WeakMap<Message, number | undefined>();
  private handled = 0;

  /** The relay keeps the number of its last letter in `latest`. */
  constructor(
    private readonly port: MessagePort,
    private readonly latest: Int32Array,
  ) {
    super();
  }

  listen(callback: DataCallback): Disposable {
    const receive = ({ message, number }: Letter): void => {
      this.numbers.set(message, number);
      callback(message);
    };
    this.port.on('message', receive);
    return Disposable.create(() => this.port.off('message', receive));
  }

  handleMessage: MessageStrategy['handleMessage'] = (message, next) => {
    this.handled = this.numbers.get(message) ?? this.handled;
    return next(message);
  };

  /** `undefined` if it gave way to a message, or took longer than `milliseconds`. */
  attempt<T>(work: () => T, milliseconds = Infinity): { value: T } | undefined {
    const start = performance.now();
    let passes = 0;
    const mustStop = (): boolean => {
      if (++passes % 16 !== 0) return false;
      const limit = Atomics.load(this.latest, 0) === this.handled ? milliseconds : GRACE_MILLISECONDS;
      return limit < Infinity && performance.now() - start > limit;
    };
    return interruptibly(mustStop, work);
  }

  async quiet(): Promise<void> {
    do await sleep(QUIET_MILLISECONDS);
    while (Atomics.load(this.latest, 0) !== this.handled);
  }

  /** Begins the work again after each message that interrupts it, so it must allow for changes in between. */
  async givingWay<T>(work: () => T): Promise<T> {
    for (;;) {
      const done = this.attempt(work);
      if (done) return done.value;
      await this.quiet();
    }
  }
}
