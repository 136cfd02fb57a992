import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { AbstractMessageWriter, createConnection, type Message } from './library';
import { Inbox } from './inbox';
import { serve } from './server';

/** Writes what a client would get as JSON, since a message may hold what no thread can hand to another. */
class Outbox extends AbstractMessageWriter {
  constructor(private readonly port: MessagePort) {
    super();
  }

  async write(message: Message): Promise<void> {
    this.port.postMessage(JSON.stringify(message));
  }

  end(): void {}
}

if (!parentPort) throw new Error('Start the server with `kubefit lsp`.');
const inbox = new Inbox(parentPort, workerData as Int32Array);
serve(createConnection(inbox, new Outbox(parentPort), { messageStrategy: inbox }), inbox);
