import type { Question } from './generator';

/** Corners that the generator seldom or never reaches. `GPU` is a domain's attributes. */
const CORNERS = String.raw`
.device.driver == "a" ¦ [1].all(device, .device == 1) ¦ [1].all(.x, x == 1) ¦ .size("a") == 1 ¦ .has(device.driver) ¦ .optional.of(1).hasValue()
[1].all(int, int == 1) ¦ [1].all(optional, optional.of(1).hasValue()) ¦ cel.bind(device, 1, device == 1) ¦ cel.bind(net, {"IP": 1}, net.IP == 1)
dyn(net.IP) != null ¦ dyn(kubernetes.Quantity) != null ¦ dyn(dyn) != null ¦ dyn(google.protobuf.Empty{}) != null ¦ google.protobuf.BoolValue{value: true}
google.protobuf.NullValue.NULL_VALUE == 0 ¦ has(google.protobuf.NullValue.NULL_VALUE) ¦ dyn(google.protobuf.Empty) != null ¦ dyn(google.protobuf.Struct) != null
duration([].min()) > duration("1s") ¦ duration(1) > duration("1s") ¦ duration(size(device.driver)) > duration("1s") || true
[,] == [] ¦ {,} == {} ¦ [1,,] == [] ¦ [?] == [] ¦ [?,] == [] ¦ [??optional.none()] == [] ¦ size("a",) == 1 ¦ [?GPU.model] == []
!-1 ¦ -!true ¦ !!1 == 1 ¦ --1 == 1 ¦ ---1 == -1 ¦ - 1 == -1 ¦ 1--1 == 2 ¦ 1---1 == 0 ¦ -1u == 1u ¦ -0x10 == -16 ¦ 0X1 == 1 ¦ 01 == 1
-9223372036854775808 < 0 ¦ --9223372036854775808 < 0 ¦ -(9223372036854775808) < 0 ¦ 1. == 1.0 ¦ 1e999 > 0.0 ¦ 1e-999 == 0.0
rb"a" == b"a" ¦ bR"a" == b"a" ¦ "\X41" == "A" ¦ "\ud800" == "" ¦ b"\u0041" == b"A" ¦ "\400" == ""
true ? true ? true : false : false ¦ true ? false : true ? true : false ¦ 1 < 2 == true ¦ true == 1 < 2 ¦ 1 in [1] in [true]
GPU.if == 1 ¦ GPU.in == 1 ¦ if ¦ GPU.?if.hasValue() ¦ GPU.?size() ¦ has(GPU.?a) ¦ has((GPU.a)) ¦ has(GPU["a"]) ¦ has(has(GPU.a))
has(device.foo) ¦ has(device.driver) ¦ device.?driver.hasValue() ¦ device["driver"] == "" ¦ dyn(device).size() == 4 ¦ device == device
has(GPU.model.x) ¦ GPU.model.?x.hasValue() ¦ GPU.driverVersion.major == 1 ¦ has(device.attributes.foo) ¦ device.attributes[?"x"].hasValue()
device.attributes.foo.bar.contains("a") ¦ device.attributes["x"] == {} ¦ dyn(device.attributes)[1].size() == 0
GPU.exists(k, x, k > x) ¦ device.attributes.exists(d, device.attributes[d].exists(k, k.contains(d))) ¦ isIP(cel.bind(v, "abc", v))
matches("(", "a") ¦ "a".matches(string("(")) ¦ "a".matches("(" + "") ¦ "a".find(dyn("(")) == "" ¦ "a".matches("a{1001}") ¦ "a".matches("(?<=a)b")
dyn(true) ¦ GPU.healthy ¦ [][0] ¦ GPU.?healthy.orValue(false) ¦ true ? false : GPU.healthy ¦ GPU.model[0] ¦ GPU.index + GPU.index ¦ {}[[1]] == 1
[1].all(__result__, true) ¦ cel.bind(__result__, 1, true) ¦ [1].all(a, a, true) ¦ [1].existsOne(x, true) ¦ dyn([2, 1]).sortBy(x, x) == [1, 2]
{1: 1, 1: 2}[1] == 2 ¦ {1.5: 1}[1.5] == 1 ¦ {b"a": 1}.size() == 1 ¦ {1: 1}[dyn(1.0)] == 1 ¦ [1][dyn(0u)] == 1 ¦ GPU.absent in []
GPU.driverVersion in ["a"] || true ¦ GPU.driverVersion in {"a": 1} ¦ GPU.driverVersion == "a" ¦ GPU.driverVersion != "a" ¦ "a" == GPU.driverVersion
[GPU.driverVersion] == ["a"] ¦ quantity("2") == quantity("1").add(1) ¦ quantity("1").add(1) == quantity("2")
GPU.model.allowed() ¦ GPU.model.path("a").check("b").errored() ¦ GPU.model.labelSelector("a=b,c=d").name("e").check("f").allowed()
"a".indexOf("", 5) == 5 ¦ "a".indexOf("a", -1) == 1 ¦ "abc".charAt(3) == "" ¦ string(1e6) == "1e+06" ¦ "%.20e".format([1.5]).size() == 20
isURL("http://a::1") ¦ isURL("ftp://a::1") ¦ GPU.type.orValue("a") == "gpu"
cel.bind(o, GPU.?driverVersion, o.hasValue()) ¦ cel.bind(o, GPU.?driverVersion, o.value().major() > 0) ¦ cel.bind(o, GPU.?index, o.value() > 0)
GPU.?driverVersion.optMap(v, v).value().major() > 0 ¦ (true ? GPU.?driverVersion : optional.none()).value().major() > 0
(true ? optional.of(quantity("1")) : optional.none()).value().isInteger() ¦ cel.bind(o, optional.of(optional.none()), dyn(o.value()) == null)
GPU.nodes.sortBy(x, 1).hasValue() ¦ GPU.nodes.sortBy(x, x).hasValue()
lists.range(49).includes(48) ¦ lists.range(49).includes(47) ¦ GPU.modes.exists(m, m.contains("a")) ¦ dyn([1]).flatten() == [1]
[dyn(1), dyn("a")].isSorted() ¦ [dyn(1), dyn(2.0)].sum() == 3 ¦ lists.range(-1) == [] ¦ math.abs(1) == 1 ¦ "a".reverse() == "a"
lists.range(1000).all(a, lists.range(300).all(b, true)) ¦ lists.range(1000).all(a, lists.range(100).all(b, true))
`;

/** Ways to nest, by the number of levels. */
export const NESTINGS: Record<string, (levels: number) => string> = {
  parentheses: (n) => `${'('.repeat(n)}true${')'.repeat(n)}`,
  lists: (n) => `${'['.repeat(n)}1${']'.repeat(n)} != []`,
  calls: (n) => `${'bool('.repeat(n)}true${')'.repeat(n)}`,
  sums: (n) => `1${'+1'.repeat(n)} > 0`,
  comparisons: (n) => `true${'==true'.repeat(n)}`,
  fields: (n) => `has(dyn(1)${'.a'.repeat(n)})`,
  methods: (n) => `isIP(""${'.trim()'.repeat(n)})`,
  choices: (n) => `${'false?true:'.repeat(n)}true`,
  negations: (n) => `${'!('.repeat(n)}true${')'.repeat(n)}`,
  conjunctions: (n) => `true${'&&true'.repeat(n)}`,
};

const LENGTHS = [10_240, 10_241].flatMap((bytes) => [
  `${' '.repeat(bytes - 4)}true`,
  `true//${'é'.repeat(5000)}${' '.repeat(bytes - 10_006)}`,
]);

export function edgeCases(): Question[] {
  const corners = CORNERS.replaceAll('GPU', 'device.attributes["gpu.example.com"]')
    .trim()
    .split(/\n| ¦ /);
  const nested = Object.values(NESTINGS).flatMap((nest) => [249, 250, 251].map(nest));
  return [
    ...corners.map((expression) => ({ expression, listAttributes: true, consumableCapacity: true })),
    ...[...corners, ...nested, ...LENGTHS].map((expression) => ({
      expression,
      listAttributes: false,
      consumableCapacity: true,
    })),
  ];
}
