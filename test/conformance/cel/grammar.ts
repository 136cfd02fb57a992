/**
 * What the generator draws from, written from the list of libraries and not from our own tables.
 * `«type»` is an expression of that type, and `‹pool›` one of a pool's texts. `T` and `U` are any type and `O` an
 * ordered one. In `«x:T→bool»` the expression may read the variable `x`.
 */
const words = (text: string): string[] => text.trim().split(/\s+/);
const strings = (text: string, ...more: string[]): string[] =>
  [...words(text), ...more].map((word) => JSON.stringify(word));
const lines = (text: string): string[] => text.trim().split(/\s*(?:\n| ¦ )\s*/);

export const POOLS: Record<string, string[]> = {
  gpu: ['device.attributes["gpu.example.com"]'],
  net: ["device.attributes['net.example.com']"],
  domain: strings('gpu.example.com gpu.example.com net.example.com other'),
  name: words('model type index healthy driverVersion address absent modes nodes'),
  capacity: words('memory memory cores bandwidth absent'),
  order: words('< <= > >='),
  equal: words('== == !='),
  arithmetic: words('+ - * /'),
  small: words('0 1 1 2 3 5 -1 20'),
  quantity: strings(
    '40Gi 80Gi 81920Mi 1.5Gi 500m 0.5 1 0 -1 132 1e3 1E-2 1.0 1000m 2k 1.5k 3n Ei 0.1n 8Ei 7Pi 100Ti 9223372036854775807 123456789012345678 1e19 +5M .5 5. Gi 40GB 1K 1e',
    '',
  ),
  semver: strings(
    '1.2.3 1.2.3 550.54.15 0.0.0 2.0.0 1.2.3-rc.1 1.2.3-rc.1+x 1.2.3-2 1.2.3-10 1.2.3-alpha.beta 1.2.3+b v1.2.3 1.2 550 01.02.03 1.2.3-01 1.2-a 1.00.0-x 1.2.3.4',
    '',
  ),
  pattern: strings(
    '^H a+ [0-9]+ (?i)h100 ^gpu$ \\d* . a|b \\bGB \\p{L}+ [[:alpha:]]+ x* (a)(b)? ( (?=a) a{2,1} \\1 (?P<n>a) ^.{3}$',
    '',
  ),
  url: strings(
    'https://example.com https://u:p@example.com:8443/a%20b/c?k=1&k=2&j=a+b#f /a/b /p?x=%zz&y HTTP://[::1]:80/ http://a:b/ mailto:a@b //host/p a/b http://h/é http://h:/ file:///etc http://h/%zz * http://h#f',
    'http://h/a b',
    'http://a b/',
    '',
  ),
  ip: strings(
    '10.1.2.3 127.0.0.1 0.0.0.0 255.255.255.255 224.0.0.1 169.254.1.1 ::1 :: fe80::1 ff02::1 2001:db8::abcd 2001:DB8:0:0:1:0:0:1 1:0:2:3:4:5:6:7 ::1.2.3.4 ::ffff:1.2.3.4 fe80::1%eth0 010.1.1.1 1.2.3 1::2::3',
  ),
  cidr: strings(
    '10.0.0.0/8 10.1.2.3/24 10.1.2.3/32 0.0.0.0/0 fe80::/10 2001:db8::1/64 ::/0 10.0.0.0/33 10.0.0.0/08 10.0.0.0 ::ffff:1.2.3.4/120',
  ),
  duration: strings('1s 90m 1h30m -1.5h 0 100ms 1us 1ns 2562047h 1.s 1d 5'),
  timestamp: strings(
    '2026-01-31T12:34:56Z 1970-01-01T00:00:00Z 2024-02-29T23:59:59.123456789+05:30 0001-01-01T00:00:00Z 9999-12-31T23:59:59Z 1969-07-20T20:17:40.5-04:00 2023-02-29T00:00:00Z 2026-01-31',
  ),
  zone: strings('UTC +02:00 -08:30 America/New_York Asia/Kathmandu Nowhere/Land 2'),
  getter: words('FullYear Month DayOfYear DayOfMonth Date DayOfWeek Hours Minutes Seconds Milliseconds'),
  format: words(
    'dns1123Label dns1123Subdomain dns1035Label dns1123LabelPrefix dns1123SubdomainPrefix dns1035LabelPrefix qualifiedName labelValue uri uuid byte date datetime',
  ),
  formatted: strings(
    'abc a-b- 1a a.b A_b x.io/Name a/b/c - aGk= 123e4567-e89b-12d3-a456-426614174000 2024-02-29 2023-02-29 2024-02-29T10:00:00Z /p',
    '',
    'a'.repeat(64),
  ),
  numeric: strings('1 -7 +3 1.5 1e3 true F 0x10 NaN -inf 9223372036854775808 1_0', ' 1'),
  type: words('int uint double bool string bytes list map null_type type optional_type google.protobuf.Timestamp'),
};

export const LEAVES: Record<string, string[]> = {
  bool: lines(
    'true ¦ false ¦ ‹gpu›.healthy ¦ device.allowMultipleAllocations ¦ has(‹gpu›.‹name›) ¦ ‹domain› in device.attributes',
  ),
  int: [
    ...words('0 1 2 3 -1 7 64 0x1F 9223372036854775807 -9223372036854775808'),
    '‹gpu›.index',
    '‹gpu›.index',
    '‹net›.speed',
  ],
  uint: words('0u 1u 3U 0xFFu 18446744073709551615u'),
  double: words('0.0 1.0 2.5 -1.5 .5 3.0 1e6 1e21 1.0e-7 1234567.891 9007199254740993.0 1e308'),
  string: [
    ...strings('a gpu H100 a,b,c abcabc gpu.example.com ÄÖü 😀x', '', ' padded\t', 'H100 80GB', 'line\n"two"'),
    ...lines(
      `'a' ¦ r"\\d" ¦ """a"b""" ¦ "\\x41\\101\\u00e9" ¦ device.driver ¦ device.driver ¦ ‹gpu›.model ¦ ‹gpu›.model ¦ ‹gpu›["type"] ¦ ‹net›.address`,
    ),
  ],
  bytes: lines(`b"" ¦ b"abc" ¦ b'\\xff\\000' ¦ b"é" ¦ br"\\n"`),
  duration: ['duration(‹duration›)'],
  timestamp: ['timestamp(‹timestamp›)'],
  quantity: lines(
    'quantity(‹quantity›) ¦ device.capacity["gpu.example.com"].‹capacity› ¦ device.capacity[‹domain›]["‹capacity›"]',
  ),
  semver: lines('semver(‹semver›) ¦ semver(‹semver›, true) ¦ ‹gpu›.driverVersion'),
  url: ['url(‹url›)'],
  ip: ['ip(‹ip›)'],
  cidr: ['cidr(‹cidr›)'],
  format: ['format.‹format›()'],
  null: ['null'],
  'list(T)': lines('[«T»] ¦ [«T», «T»] ¦ [«T», «T», «T»,] ¦ []'),
  'map(T)': lines('{"a": «T»} ¦ {"a": «T», "gpu": «T»} ¦ {}'),
  'optional(T)': lines('optional.of(«T») ¦ optional.of(«T») ¦ optional.none() ¦ ‹gpu›.?‹name›'),
};

/** Forms that give any type, here called `R`. */
export const ANY_TYPE = lines(`
  («bool» ? «R» : «R») ¦ dyn(«R») ¦ («R») ¦ cel.bind(v, «T», «v:T→R»)
  «list(R)»[‹small›] ¦ «list(R)»[«int»] ¦ «map(R)».a ¦ «map(R)»[«string»] ¦ {1: «R», 2: «R»}[«int»]
  «optional(R)».orValue(«R») ¦ «optional(R)».value() ¦ device.attributes[‹domain›].‹name›
`);

/** A list made from a map is sorted or counted at once, since Kubernetes walks a map in no fixed order. */
export const FORMS: Record<string, string[]> = {
  bool: lines(`
    («bool» && «bool») ¦ («bool» || «bool») ¦ «bool» && «bool» || «bool» ¦ !«bool» ¦ !(«bool»)
    («T» ‹equal› «T») ¦ («T» ‹equal› «T») ¦ «T» ‹equal› «T» ¦ («O» ‹order› «O») ¦ «O» ‹order› «O» ¦ «int» ‹order› «double» ¦ «uint» ‹order› «int»
    («T» in «list(T)») ¦ («string» in «map(T)») ¦ "‹name›" in ‹gpu› ¦ has(«map(T)».a) ¦ has(device.capacity[‹domain›].‹capacity›) ¦ has(«optional(map(T))».a)
    type(«T») == ‹type› ¦ type(«T») == type(«U») ¦ bool(‹numeric›) ¦ bool(«string») ¦ «T» == null ¦ (‹gpu›.‹name› in ["gpu", "a100"] || «bool»)
    «string».contains(«string») ¦ «string».startsWith(«string») ¦ «string».endsWith(«string»)
    «string».matches(‹pattern›) ¦ «string».matches(«string») ¦ matches(«string», ‹pattern›)
    «list(T)».all(x, «x:T→bool») ¦ «list(T)».exists(x, «x:T→bool») ¦ «list(T)».exists_one(x, «x:T→bool»)
    «map(T)».all(k, «k:string→bool») ¦ ‹gpu›.exists(k, «k:string→bool») ¦ device.capacity.exists_one(k, «k:string→bool»)
    «list(T)».all(i, x, «i:int,x:T→bool») ¦ «map(T)».exists(k, x, «k:string,x:T→bool») ¦ «list(T)».existsOne(i, x, «i:int,x:T→bool»)
    device.attributes.exists(d, m, m.exists(k, «d:string,k:string→bool»)) ¦ device.capacity[‹domain›].all(k, q, «k:string,q:quantity→bool»)
    ‹gpu›.exists(k, x, «k:string,x:string→bool») ¦ cel.bind(g, ‹gpu›, g.model.contains(«string») && has(g.‹name›))
    cel.bind(o, «optional(T)», o.hasValue() && cel.bind(x, o.value(), «x:T→bool»)) ¦ «optional(T)».hasValue() ¦ «list(O)».isSorted()
    sets.contains(«list(T)», «list(T)») ¦ sets.equivalent(«list(T)», «list(T)») ¦ sets.intersects(«list(T)», «list(T)»)
    isQuantity(‹quantity›) ¦ isQuantity(«string») ¦ «quantity».isGreaterThan(«quantity») ¦ «quantity».isLessThan(«quantity») ¦ «quantity».isInteger()
    isSemver(‹semver›) ¦ isSemver(‹semver›, «bool») ¦ isSemver(«string») ¦ «semver».isGreaterThan(«semver») ¦ «semver».isLessThan(«semver»)
    isURL(‹url›) ¦ isURL(«string») ¦ isIP(‹ip›) ¦ isIP(«string») ¦ isCIDR(‹cidr›) ¦ ip.isCanonical(‹ip›) ¦ ip.isCanonical(«string»)
    «ip».isUnspecified() ¦ «ip».isLoopback() ¦ «ip».isLinkLocalMulticast() ¦ «ip».isLinkLocalUnicast() ¦ «ip».isGlobalUnicast()
    «cidr».containsIP(«ip») ¦ «cidr».containsIP(‹ip›) ¦ «cidr».containsCIDR(«cidr») ¦ «cidr».containsCIDR(‹cidr›)
    «format».validate(‹formatted›).hasValue() ¦ «format».validate(«string») == optional.none()
    ‹gpu›.‹name›.includes(«T») ¦ «list(T)».includes(«T»)
  `),
  int: lines(`
    («int» ‹arithmetic› «int») ¦ «int» ‹arithmetic› «int» ¦ («int» % «int») ¦ -(«int») ¦ -«int»
    size(«string») ¦ «string».size() ¦ size(«list(T)») ¦ «map(T)».size() ¦ size(«bytes») ¦ size(device.attributes) ¦ ‹gpu›.size()
    int(«double») ¦ int(«uint») ¦ int(«string») ¦ int(‹numeric›) ¦ int(«timestamp») ¦ int(«duration»)
    «string».indexOf(«string») ¦ «string».indexOf(«string», ‹small›) ¦ «string».lastIndexOf(«string») ¦ «string».lastIndexOf(«string», ‹small›)
    «list(T)».indexOf(«T») ¦ «list(T)».lastIndexOf(«T») ¦ «list(int)».sum() ¦ «list(int)».min() ¦ «list(int)».max()
    «quantity».compareTo(«quantity») ¦ «quantity».compareTo(«quantity») ¦ sign(«quantity») ¦ «quantity».asInteger()
    «semver».compareTo(«semver») ¦ «semver».major() ¦ «semver».minor() ¦ «semver».patch() ¦ «ip».family() ¦ «cidr».prefixLength()
    «timestamp».get‹getter›() ¦ «timestamp».get‹getter›(‹zone›) ¦ «duration».get‹getter›()
    «map(T)».map(k, «k:string→U»).size() ¦ «map(T)».transformList(k, x, «k:string,x:T→U»).size()
  `),
  uint: lines(
    '(«uint» ‹arithmetic› «uint») ¦ («uint» % «uint») ¦ uint(«int») ¦ uint(«double») ¦ uint(‹numeric›) ¦ «list(uint)».sum()',
  ),
  double: lines(`
    («double» ‹arithmetic› «double») ¦ -(«double») ¦ double(«int») ¦ double(«uint») ¦ double(‹numeric›)
    «list(double)».sum() ¦ «list(double)».max() ¦ «quantity».asApproximateFloat() ¦ «quantity».asApproximateFloat()
  `),
  string: lines(`
    («string» + «string») ¦ string(«O») ¦ string(«O») ¦ string(«ip») ¦ string(«cidr») ¦ «list(string)».min()
    «string».charAt(‹small›) ¦ «string».lowerAscii() ¦ «string».upperAscii() ¦ «string».trim() ¦ strings.quote(«string»)
    «string».replace(«string», «string») ¦ «string».replace(«string», «string», ‹small›)
    «string».substring(‹small›) ¦ «string».substring(«int», «int») ¦ «list(string)».join() ¦ «list(string)».join(«string»)
    "%s".format([«T»]) ¦ "%d%% %s".format([«int», «O»]) ¦ "%f %.2f".format([«double», «double»]) ¦ "%e".format([«double»])
    "%x %X %o %b".format([«string», «int», «uint», «int»]) ¦ «string».format(«list(T)») ¦ «string».find(‹pattern›)
    «url».getScheme() ¦ «url».getHost() ¦ «url».getHostname() ¦ «url».getPort() ¦ «url».getEscapedPath()
  `),
  bytes: lines('(«bytes» + «bytes») ¦ bytes(«string»)'),
  duration: lines(
    '(«duration» + «duration») ¦ («duration» - «duration») ¦ («timestamp» - «timestamp») ¦ «list(duration)».sum() ¦ duration(«string»)',
  ),
  timestamp: lines(
    '(«timestamp» + «duration») ¦ («duration» + «timestamp») ¦ («timestamp» - «duration») ¦ timestamp(«int»)',
  ),
  quantity: lines(
    '«quantity».add(«quantity») ¦ «quantity».sub(«quantity») ¦ «quantity».add(«int») ¦ «quantity».sub(«int») ¦ quantity(«string»)',
  ),
  semver: ['semver(«string»)'],
  url: ['url(«string»)'],
  ip: lines('«cidr».ip() ¦ ip(«string»)'),
  cidr: ['«cidr».masked()'],
  'list(T)': lines(`
    («list(T)» + «list(T)») ¦ [?«optional(T)», «T»] ¦ «list(T)».filter(x, «x:T→bool») ¦ «list(U)».map(x, «x:U→T») ¦ «list(U)».map(x, «x:U→bool», «x:U→T»)
    «list(U)».transformList(i, x, «i:int,x:U→T») ¦ «list(U)».transformList(i, x, «i:int,x:U→bool», «i:int,x:U→T»)
    «list(T)».slice(‹small›, ‹small›) ¦ «list(T)».slice(0, «int») ¦ «list(T)».reverse() ¦ «list(T)».distinct() ¦ «list(T)».sort() ¦ «list(T)».sortBy(x, «x:T→O»)
    «list(list(T))».flatten() ¦ «list(list(T))».flatten(‹small›) ¦ optional.unwrap(«list(optional(T))») ¦ «list(optional(T))».unwrapOpt()
  `),
  'list(string)': lines(`
    «string».split(«string») ¦ «string».split(",", ‹small›) ¦ «string».findAll(‹pattern›) ¦ «string».findAll(‹pattern›, ‹small›)
    ‹gpu›.modes ¦ ‹gpu›.filter(k, «k:string→bool»).sort() ¦ device.attributes.map(k, «k:string→string»).sort()
  `),
  'list(int)': lines('lists.range(‹small›) ¦ lists.range(«string».size()) ¦ ‹gpu›.nodes'),
  'list(bool)': ['‹gpu›.flags'],
  'list(semver)': ['‹gpu›.versions'],
  'map(T)': lines(`
    {«string»: «T»} ¦ {?"a": «optional(T)»} ¦ «map(U)».transformMap(k, x, «k:string,x:U→T») ¦ «map(U)».transformMap(k, x, «k:string,x:U→bool», «k:string,x:U→T»)
    «list(string)».transformMapEntry(i, x, {x: «i:int,x:string→T»}) ¦ «map(T)».transformMapEntry(k, x, «k:string→bool», {k + "s": x})
  `),
  'map(list(string))': ['«url».getQuery()'],
  'map(quantity)': ['device.capacity[‹domain›]'],
  'map(string)': ['device.attributes[‹domain›]'],
  'optional(T)': lines(`
    optional.ofNonZeroValue(«T») ¦ «optional(T)».or(«optional(T)») ¦ «map(T)».?a ¦ «map(T)»[?«string»] ¦ «list(T)»[?‹small›]
    «list(T)».first() ¦ «list(T)».last() ¦ «optional(map(T))».a ¦ «optional(list(T))»[0] ¦ device.attributes[?‹domain›].‹name›
    «optional(U)».optMap(x, «x:U→T») ¦ «optional(U)».optFlatMap(x, «x:U→optional(T)»)
  `),
  'optional(format)': lines('format.named("‹format›") ¦ format.named(«string»)'),
};

/** Dropped into the text at random, to probe the syntax. */
export const SLIPS = words(`( ) [ ] { } , . ? : ! - !! -- = & " ' \\ // .? u e 0x if in null \` _ r b 1 ; #`);
