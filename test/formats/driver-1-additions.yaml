formatVersion: 1
driver: chips.example.org
sources:
  - { repository: example/chips-driver, commit: 0123456789abcdef0123456789abcdef01234567, covers: Everything. }
wholeNode: true
attributes:
  model: { type: string, values: [C1, C2] }
  serial: { type: string, perCluster: true }
capacity:
  memory: {}
deviceClasses:
  chips: {}
featureGates:
  Turbo: { description: Lets a claim raise the clock. }
  Tracing: { default: true }
parameters:
  - apiVersion: chips.example.org/v1
    kind: ChipConfig
    fields:
      clock: { type: string, values: [Low, High], featureGate: { High: Turbo } }
      trace: { type: bool, featureGate: Tracing }
      lanes: { type: int, minimum: 1, maximum: 16 }
      cache: { type: quantity, maximum: 2Gi }
sample:
  description: 3 nodes of 2 C1 chips
  nodes: 3
  sharedCounters:
    - { name: board, counters: { power: { value: '2' } } }
  devices:
    - name: chip-0
      attributes: { model: { string: C1 }, serial: { string: a0 } }
      capacity: { memory: { value: 16Gi } }
      consumesCounters: [{ counterSet: board, counters: { power: { value: '1' } } }]
    - name: chip-1
      attributes: { model: { string: C1 }, serial: { string: a1 } }
      capacity: { memory: { value: 16Gi } }
      consumesCounters: [{ counterSet: board, counters: { power: { value: '1' } } }]
