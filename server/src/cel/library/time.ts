import { fail, spend } from '../failure';
import type { DurationValue, TimestampValue } from '../values';
import { define, type FunctionSpec, type OverloadSpec } from './define';
import { fitsInt } from './numbers';

export const SECOND = 1_000_000_000n;
const MILLISECOND = 1_000_000n;
const MINUTE = 60n * SECOND;
const HOUR = 60n * MINUTE;
const DAY_IN_MILLISECONDS = 86_400_000;
export const YEAR_1 = -62_135_596_800n * SECOND;
const YEAR_10000 = 253_402_300_800n * SECOND;

const UNITS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  us: 1000n,
  µs: 1000n,
  μs: 1000n,
  ms: MILLISECOND,
  s: SECOND,
  m: MINUTE,
  h: HOUR,
};

export function duration(nanos: bigint): DurationValue {
  return fitsInt(nanos) ? { type: 'duration', nanos } : fail('the duration is too long');
}

export function timestamp(nanos: bigint, offset = 0): TimestampValue {
  if (nanos < YEAR_1 || nanos >= YEAR_10000) fail('the timestamp is outside the years 1 to 9999');
  return { type: 'timestamp', nanos, offset };
}

export function floorDivide(a: bigint, b: bigint): bigint {
  return a / b - (a % b < 0n ? 1n : 0n);
}

export function parseDuration(text: string): DurationValue {
  const invalid = (): never => fail(`"${text}" is not a duration such as "90s" or "1h30m"`);
  const body = text.replace(/^[+-]/, '');
  if (body === '0') return duration(0n);
  let [nanos, read] = [0n, 0];
  for (const [part, whole = '', fraction = '', unit = ''] of body.matchAll(/(\d*)(?:\.(\d*))?([nuµμm]s|[smh])/gy)) {
    if (whole + fraction === '') invalid();
    nanos += (BigInt(whole + fraction) * (UNITS[unit] ?? 0n)) / 10n ** BigInt(fraction.length);
    read += part.length;
  }
  return read === 0 || read < body.length ? invalid() : duration(text.startsWith('-') ? -nanos : nanos);
}

/** Milliseconds since 1970 at the start of a day, if the calendar has that day. */
export function startOfDay(year: number, month: number, day: number): number | undefined {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : undefined;
}

const TIMESTAMP = /^(\d{4})-(\d\d)-(\d\d)T(\d\d?):([0-5]\d):([0-5]\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d))$/;

export function parseTimestamp(text: string): TimestampValue {
  const [, year, month, day, hour, minute, second, fraction = '', sign, hours = 0, minutes = 0] =
    TIMESTAMP.exec(text) ?? [];
  const midnight = startOfDay(Number(year), Number(month), Number(day));
  if (midnight === undefined || Number(hour) > 23 || Number(hours) > 24 || Number(minutes) > 60)
    fail(`"${text}" is not a timestamp such as "2026-01-31T12:00:00Z"`);
  const offset = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  const seconds = midnight / 1000 + (Number(hour) * 60 + Number(minute) - offset) * 60 + Number(second);
  return timestamp(BigInt(seconds) * SECOND + BigInt(fraction.padEnd(9, '0').slice(0, 9)), offset);
}

export function formatDuration({ nanos }: DurationValue): string {
  const seconds = Number(nanos / SECOND) + Number(nanos % SECOND) / 1e9;
  return `${Math.abs(seconds) < 1e-6 ? seconds.toFixed(9).replace(/\.?0+$/, '') : seconds}s`;
}

export function formatTimestamp({ nanos, offset }: TimestampValue): string {
  const seconds = floorDivide(nanos, SECOND);
  const local = new Date((Number(seconds) + offset * 60) * 1000).toISOString().slice(0, -5);
  const fraction = `.${String(nanos - seconds * SECOND).padStart(9, '0')}`.replace(/\.?0*$/, '');
  const pad = (part: number): string => String(Math.floor(part)).padStart(2, '0');
  const zone = `${offset < 0 ? '-' : '+'}${pad(Math.abs(offset) / 60)}:${pad(Math.abs(offset) % 60)}`;
  return local + fraction + (offset === 0 ? 'Z' : zone);
}

/** Making one is slow. */
let lastFormatter: { zone: string; format: Intl.DateTimeFormat } | undefined;

function formatterFor(zone: string): Intl.DateTimeFormat {
  if (lastFormatter?.zone !== zone)
    lastFormatter = { zone, format: new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' }) };
  return lastFormatter.format;
}

/** Seconds east of UTC in a named zone, or in one written `+05:30`. */
function zoneOffset(zone: string, milliseconds: number): number {
  if (zone === '' || zone === 'UTC' || zone === 'Local') return 0;
  const unknown = (): never => fail(`"${zone}" is not a time zone such as "Europe/Paris" or "+02:00"`);
  if (zone.includes(':')) {
    const [, hours = '', minutes] = /^([+-]?\d+):([+-]?\d+)$/.exec(zone) ?? unknown();
    return (Number(hours) * 60 + (hours.startsWith('-') ? -1 : 1) * Number(minutes)) * 60;
  }
  // Unlike Kubernetes, Intl ignores letter case.
  if (!/^[A-Z]/.test(zone)) unknown();
  spend(lastFormatter?.zone === zone ? 50 : 2000);
  try {
    const written = formatterFor(zone).format(milliseconds);
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(.)(\d+):(\d+)(?::(\d+))?/.exec(written) ?? [];
    return (sign === '+' ? 1 : -1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  } catch {
    return unknown();
  }
}

function getter(name: string, what: string, read: (local: Date) => number, unit?: bigint): FunctionSpec {
  const run = (time: TimestampValue, zone = ''): bigint => {
    const milliseconds = Number(floorDivide(time.nanos, MILLISECOND));
    const part = read(new Date(milliseconds + zoneOffset(zone, milliseconds) * 1000));
    return Number.isNaN(part) ? fail(`the offset "${zone}" is too large`) : BigInt(part);
  };
  const overloads: OverloadSpec[] = [
    ['timestamp.(): int', run],
    ['timestamp.(zone: string): int', run],
  ];
  if (unit) overloads.push(['duration.(): int', (length: DurationValue) => length.nanos / unit]);
  const ofDuration = unit ? ' Of a duration, its whole length in that unit.' : '';
  return define(name, `The ${what}, in UTC unless a zone is given.${ofDuration}`, ...overloads);
}

function dayOfYear(date: Date): number {
  return Math.floor((date.getTime() - (startOfDay(date.getUTCFullYear(), 1, 1) ?? 0)) / DAY_IN_MILLISECONDS);
}

export function timeFunctions(): FunctionSpec[] {
  return [
    getter('getFullYear', 'year', (date) => date.getUTCFullYear()),
    getter('getMonth', 'month, from 0', (date) => date.getUTCMonth()),
    getter('getDayOfYear', 'day of the year, from 0', dayOfYear),
    getter('getDayOfMonth', 'day of the month, from 0', (date) => date.getUTCDate() - 1),
    getter('getDate', 'day of the month, from 1', (date) => date.getUTCDate()),
    getter('getDayOfWeek', 'day of the week, from 0 for Sunday', (date) => date.getUTCDay()),
    getter('getHours', 'hour', (date) => date.getUTCHours(), HOUR),
    getter('getMinutes', 'minute', (date) => date.getUTCMinutes(), MINUTE),
    getter('getSeconds', 'second', (date) => date.getUTCSeconds(), SECOND),
    getter('getMilliseconds', 'millisecond', (date) => date.getUTCMilliseconds(), MILLISECOND),
  ];
}
