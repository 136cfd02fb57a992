import { Random } from '../random';
import { ANY_TYPE, FORMS, LEAVES, POOLS, SLIPS } from './grammar';

export interface Question {
  expression: string;
  listAttributes: boolean;
  consumableCapacity: boolean;
}

const ORDERED = ['int', 'int', 'string', 'string', 'double', 'uint', 'bool', 'bytes', 'duration', 'timestamp'];
const SIMPLE = [
  ...ORDERED,
  'string',
  'int',
  'quantity',
  'quantity',
  'semver',
  'semver',
  'url',
  'ip',
  'cidr',
  'format',
  'null',
];

type Variables = readonly (readonly [name: string, type: string])[];

class Generator {
  constructor(
    private readonly random: Random,
    /** How often an operand gets a type at random. */
    private readonly illTyped: number,
  ) {}

  anyType(): string {
    const simple = this.random.pick(SIMPLE);
    return this.random.chance(0.25) ? `${this.random.pick(['list', 'list', 'map', 'optional'])}(${simple})` : simple;
  }

  expression(wanted: string, depth: number, variables: Variables): string {
    const { random } = this;
    const other = random.chance(this.illTyped) ? this.anyType() : wanted;
    // A map in the place of a list would be walked in no fixed order.
    const type = wanted.startsWith('list') && other.startsWith('map') ? wanted : other;
    const inScope = variables.filter((variable) => variable[1] === type);
    if (inScope.length > 0 && random.chance(depth > 0 ? 0.3 : 0.8)) return random.pick(inScope)[0];
    const [, container, item] = /^(\w+)\((.*)\)$/.exec(type) ?? [];
    const generic = container ? `${container}(T)` : type;
    const forms = [...(FORMS[generic] ?? []), ...(container ? (FORMS[type] ?? []) : [])];
    const bound = { R: type, U: this.anyType(), O: random.pick(ORDERED) };
    if (depth > 0 && random.chance(0.18))
      return this.fill(random.pick(ANY_TYPE), { ...bound, T: this.anyType() }, depth, variables);
    const template = random.pick(depth > 0 && forms.length > 0 ? forms : LEAVES[generic]);
    return this.fill(template, { ...bound, T: item ?? this.anyType() }, depth, variables);
  }

  private fill(template: string, types: Record<string, string>, depth: number, variables: Variables): string {
    return template.replace(/‹(\w+)›|«(.*?)»/g, (_, pool, hole) => {
      if (pool) return this.random.pick(POOLS[pool]);
      const [type, declared = ''] = hole
        .replace(/\b[RTUO]\b/g, (letter) => types[letter])
        .split('→')
        .reverse();
      const added = declared
        .split(',')
        .filter(Boolean)
        .map((pair) => pair.split(':'));
      const visible = [...variables.filter(([name]) => !added.some(([shadow]) => shadow === name)), ...added];
      return this.expression(type, depth - this.random.int(1, 2), visible);
    });
  }
}

function slip(random: Random, text: string): string {
  const characters = [...text];
  const at = random.int(0, characters.length);
  characters.splice(at, random.int(0, 1), random.pick(['', ' ', '\n', ...SLIPS]));
  return characters.join('');
}

function features(random: Random): Omit<Question, 'expression'> {
  return { listAttributes: random.chance(0.5), consumableCapacity: random.chance(0.9) };
}

/** A condition. Three in ten may have operands of the wrong type, and one in ten has a slip of the keyboard. */
export function generateSelector(seed: number, index: number): Question {
  const random = new Random('cel', seed, index);
  const text = new Generator(random, random.chance(0.3) ? 0.15 : 0).expression('bool', random.int(1, 4), []);
  return { expression: random.chance(0.1) ? slip(random, text) : text, ...features(random) };
}

/** An expression of any type. */
export function generateValue(seed: number, index: number): Question {
  const random = new Random('cel value', seed, index);
  const generator = new Generator(random, 0);
  return { expression: generator.expression(generator.anyType(), random.int(1, 3), []), ...features(random) };
}
