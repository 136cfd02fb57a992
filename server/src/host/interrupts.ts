import { setImmediate } from 'node:timers/promises';

const INTERRUPTS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Ctrl+C and its like abort the signal, and take effect once `work` has ended and cleaned up. */
export async function holdingInterrupts(work: (signal: AbortSignal) => unknown): Promise<void> {
  const controller = new AbortController();
  const hold = (name: NodeJS.Signals): void => controller.abort(name);
  for (const name of INTERRUPTS) process.on(name, hold);
  try {
    await work(controller.signal);
  } finally {
    // Node hands over a signal between two turns of its loop.
    await setImmediate();
    await setImmediate();
    for (const name of INTERRUPTS) process.off(name, hold);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason as NodeJS.Signals);
  }
}
