import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { DEFAULT_RELEASE } from '../../server/src/kube/releases';
import type { Value, ValueMap } from '../../server/src/kube/value';
import { refereeBinary } from './binary';
import { parseJson, stringifyJson } from './json';
import type * as Protocol from './protocol';

const PROFILES: Record<Extract<Protocol.Profile, string>, Protocol.Switches> = {
  stock: {},
  all: { featureGates: { AllAlpha: true, AllBeta: true }, runtimeConfig: { 'api/all': true } },
  // DRA cannot be switched off in 1.36, so this server behaves as the last release without it.
  'no-dra': { emulatedVersion: '1.33' },
};

const DEFAULT_FEATURES: Protocol.AllocatorFeatures = {
  adminAccess: true,
  consumableCapacity: true,
  deviceBindingAndStatus: true,
  deviceTaints: true,
  listTypeAttributes: false,
  partitionableDevices: true,
  prioritizedList: true,
};

function switchesOf(profile: Protocol.Profile = 'stock'): Protocol.Switches {
  return typeof profile === 'string' ? PROFILES[profile] : profile;
}

interface Waiting {
  method: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/**
 * Real Kubernetes. Questions are pipelined and answered side by side: ask many with `Promise.all`, and await
 * one that another depends on. An API server starts with the first question that needs its profile.
 * Integers beyond 2^53 are bigints in both directions.
 */
export class Referee {
  private readonly process;
  private readonly waiting = new Map<number, Waiting>();
  private readonly exited: Promise<void>;
  private running = true;
  private lastId = 0;

  constructor(readonly release = DEFAULT_RELEASE) {
    this.process = spawn(refereeBinary(release), { stdio: ['pipe', 'pipe', 'inherit'] });
    createInterface({ input: this.process.stdout }).on('line', (line) => this.receive(line));
    // A broken pipe means that the process has ended, which is reported below.
    this.process.stdin.on('error', () => {});
    this.exited = new Promise((resolve) =>
      this.process.on('close', (status) => {
        this.running = false;
        for (const { reject } of this.waiting.values()) reject(new Error(`The referee ended with status ${status}.`));
        resolve();
      }),
    );
  }

  /**
   * Creates one object, given as data or as one YAML or JSON document; by default a strict dry run. Its namespace is
   * made first, with admin access allowed, unless a Namespace of that name was persisted.
   */
  create(manifest: string | object, options: Protocol.CreateOptions = {}): Promise<Protocol.CreateAnswer> {
    const content = typeof manifest === 'string' ? { text: manifest } : { object: manifest };
    return this.ask('create', { ...options, ...content, profile: switchesOf(options.profile) });
  }

  /** The server's own conversion, with defaults. Rejects if the object is refused. */
  convert(object: object, apiVersion: string, profile: Protocol.Profile = 'all'): Promise<ValueMap> {
    return this.ask('convert', { object, apiVersion, profile: switchesOf(profile) });
  }

  /** Reads YAML or JSON as kubectl does. */
  yaml(text: string, options: Protocol.Debuggable = {}): Promise<Protocol.YamlAnswer> {
    return this.ask('yaml', { text, ...options });
  }

  selector(expression: string, options: Protocol.SelectorOptions = {}): Promise<Protocol.SelectorAnswer> {
    return this.ask('selector', { expression, ...options });
  }

  allocate(question: Protocol.AllocateQuestion): Promise<Protocol.AllocateAnswer> {
    const nodes = question.nodes.map((node) => (typeof node === 'string' ? { metadata: { name: node } } : node));
    const features = { ...DEFAULT_FEATURES, ...question.features };
    // 1.34 has a switch for each half.
    const halves = { deviceBinding: features.deviceBindingAndStatus, deviceStatus: features.deviceBindingAndStatus };
    return this.ask('allocate', { ...question, nodes, features: { ...features, ...halves } });
  }

  /** Applies objects to a cluster that has the real scheduler, controllers and admission, in virtual time. */
  schedule({ featureGates = {}, ...question }: Protocol.ScheduleQuestion): Promise<Protocol.ScheduleAnswer> {
    return this.ask('schedule', { featureGates, question });
  }

  /** How long the scheduler takes to place and bind pods. Loading is left out. */
  timePlacement(question: Protocol.PlacementQuestion): Promise<Protocol.PlacementTiming> {
    return this.ask('timePlacement', question);
  }

  /** How long the scheduler takes to refuse a pod, once for each repeat. Loading is left out. */
  timeRefusal(question: Protocol.RefusalQuestion): Promise<Protocol.RefusalTiming[]> {
    return this.ask('timeRefusal', question);
  }

  /** Judges a Pod or a pod template, after giving it a Pod's defaults. `version` is `latest` or like `v1.34`. */
  podSecurity(
    pod: object,
    level: 'privileged' | 'baseline' | 'restricted',
    version = 'latest',
  ): Promise<Protocol.PodSecurityAnswer> {
    return this.ask('podSecurity', { pod, level, version });
  }

  discover(profile: Protocol.Profile): Promise<Protocol.ServedKind[]> {
    return this.ask('discover', { profile: switchesOf(profile) });
  }

  /** Every kind that the release has types for, served or not. */
  lifecycle(): Promise<Protocol.KindLifecycle[]> {
    return this.ask('lifecycle', {});
  }

  gates(): Promise<Record<string, Protocol.GateAnswer>> {
    return this.ask('gates', {});
  }

  /** Any other call to the API server, such as `GET /openapi/v3/api/v1`. A `PATCH` is a merge patch. */
  http(
    profile: Protocol.Profile,
    method: string,
    path: string,
    body?: object,
  ): Promise<{ status: number; body: Value }> {
    return this.ask('http', { profile: switchesOf(profile), method, path, body });
  }

  /** The path of a kubeconfig with the contexts `admin`, which is current, and `no-access`. */
  kubeconfig(profile: Protocol.Profile = 'stock'): Promise<string> {
    return this.ask('kubeconfig', { profile: switchesOf(profile) });
  }

  /** Waits for open questions, then stops every server. */
  close(): Promise<void> {
    this.process.stdin.end();
    return this.exited;
  }

  private ask<Answer>(method: string, params: object): Promise<Answer> {
    if (!this.running) return Promise.reject(new Error('The referee has ended.'));
    const id = ++this.lastId;
    this.process.stdin.write(stringifyJson({ id, method, params }) + '\n');
    return new Promise((resolve, reject) => this.waiting.set(id, { method, resolve, reject }));
  }

  private receive(line: string): void {
    const { id, result, error } = parseJson(line) as { id: number; result?: unknown; error?: string };
    const waiting = this.waiting.get(id);
    this.waiting.delete(id);
    if (error === undefined) waiting?.resolve(result);
    else waiting?.reject(new Error(`Referee, ${waiting.method}: ${error}`));
  }
}

export async function withReferee<Result>(
  use: (referee: Referee) => Promise<Result>,
  release = DEFAULT_RELEASE,
): Promise<Result> {
  const referee = new Referee(release);
  try {
    return await use(referee);
  } finally {
    await referee.close();
  }
}
