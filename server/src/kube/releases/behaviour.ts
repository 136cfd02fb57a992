/** Where releases differ in ways that neither their schemas nor their gates tell. A new release starts as the last. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the table is its own type
export function behaviourOf(minor: number) {
  return {
    // The API server

    /** A slice holds devices or counters, and a pool shares its counters. Before, a slice's devices used its own. */
    countersInOwnSlices: minor >= 35,
    mostDeviceTaints: minor >= 35 ? 16 : 4,
    deviceTaintEffects: ['NoSchedule', 'NoExecute', ...(minor >= 35 ? ['None'] : [])],
    taintRulesHaveSelectors: minor <= 34,
    /** With `DeclarativeValidationTakeover` on, a ResourceClaim is held to a second, stricter set of checks. */
    claimsMayBeTakenOver: minor === 35,
    /** The attributes of constraints need a domain in lower case, and both of one constraint are checked. */
    hasStrictAttributeNames: minor >= 37,
    /** Admission refuses a PodGroup whose Workload, or its template, is missing. */
    podGroupNeedsWorkload: minor === 36,
    /** The templates of one Workload must agree on their priority. */
    onePriorityPerWorkload: minor >= 37,
    /** The step of a capacity's range must be positive, and with a step no amount of the range may be negative. */
    checksCapacitySigns: minor >= 37,
    /** An init container that is no sidecar may not ask to be restarted for a resize. */
    refusesResizeOfInitContainers: minor >= 36,
    /** The `restartPolicyRules` of an init container are checked even if it has no `restartPolicy`. */
    checksBareRestartRules: minor >= 35,
    /** A new expression may not yet use `sort`, `flatten` and the other extensions for lists. */
    lacksListExtensions: minor <= 34,
    /** CEL is of the revision that `cel/library/revisions.ts` describes. */
    hasRevisedCel: minor >= 37,

    // The allocator

    /** A pool that lacks slices is left alone. Before, what there was of it was used. */
    skipsIncompletePools: minor >= 35,
    /** An invalid pool is left alone. Before, a search that came to it ended in an error. */
    skipsInvalidPools: minor >= 35,
    /** Pools and slices are tried in the order of their names. Before, pools were tried in a random order. */
    ordersDevices: minor >= 36,
    /** A request takes each device once. Before, it could take several shares of one. */
    takesDevicesOnce: minor >= 36,
    /** A device that is passed over for a taint or a constraint gives its counters back. */
    returnsCounters: minor >= 36,
    /** A share is measured against the capacity of another device of the slice. */
    mixesUpCapacities: minor <= 34,
    /** The counters of a device that other pods share stay taken. */
    sharesHoldCounters: minor >= 36,
    /** `All` on a device that draws on counters makes the allocator crash. */
    crashesOnAllWithCounters: minor === 35,
    /** `All` in a later entry of `firstAvailable` is met partly with the settings of another entry. */
    mixesUpAlternatives: minor <= 35,
    /** `All` fails on a shareable device that has too little capacity left. Before, it passed over it. */
    allIncludesFullDevices: minor >= 37,
    /** Whose values `distinctAttribute` keeps apart. */
    distinguishes: minor >= 37 ? 'devices' : minor >= 35 ? 'requests' : 'nothing',
    /** Counters are kept by the pool's name alone, so those of two drivers can get mixed up. */
    mixesUpPools: minor === 35 || minor === 36,
    /** A slice with counters counts on every node, whichever nodes it names. */
    seesCountersEverywhere: minor === 35 || minor === 36,
    /** The steps of a capacity's range are counted in thousandths, unless a gate says otherwise. */
    hasFractionalSteps: minor >= 37,
    /** A share without any capacity still shows that the device has drawn on its counters. */
    remembersEmptyShares: minor >= 37,

    // The scheduler

    /** A DeviceTaintRule without `deviceSelector` taints every device, where later it taints none. */
    bareTaintRuleTaintsAll: minor <= 36,
    /** A node that lists an extended resource, even as 0, never gets it from a DeviceClass. */
    zeroMeansPlugin: minor <= 34,
    /** A container can ask for a class as `deviceclass.resource.kubernetes.io/NAME`. Before, that was passed over. */
    servesClassesByName: minor >= 35,
    /** A node scores by how a pod changes the balance of its CPU and memory. Before, by the balance that results. */
    scoresChangeOfBalance: minor >= 36,
    /** The scheduler lets the allocator compare list attributes. */
    comparesLists: minor >= 37,
    /** Nodes score higher for an earlier entry of `firstAvailable`. */
    scoresAlternatives: minor >= 35,
    /** Scoring fails for a pod that has an allocated claim beside a pending one, so it needs a single feasible node. */
    failsToScoreMixedClaims: minor === 35,
    /** The Job controller makes a gang of an Indexed Job that runs all its pods at once. Later, a Job has to ask. */
    infersJobGangs: minor === 36,
  } as const;
}

export type Behaviour = ReturnType<typeof behaviourOf>;
