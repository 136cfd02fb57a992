package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	resourceapi "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/dynamic-resource-allocation/resourceslice/tracker"
	"k8s.io/dynamic-resource-allocation/structured"
	"k8s.io/utils/ptr"
)

type classList []*resourceapi.DeviceClass

func (classes classList) List() ([]*resourceapi.DeviceClass, error) {
	return classes, nil
}

func (classes classList) Get(name string) (*resourceapi.DeviceClass, error) {
	if i := slices.IndexFunc(classes, func(class *resourceapi.DeviceClass) bool { return class.Name == name }); i >= 0 {
		return classes[i], nil
	}
	return nil, fmt.Errorf("no class %s", name)
}

func await(isDone func() bool) {
	for !isDone() {
		time.Sleep(200 * time.Microsecond)
	}
}

// applyTaintRules gives the slices as the scheduler's tracker hands them to the allocator.
func applyTaintRules(published []*resourceapi.ResourceSlice, rules []*taintRule) ([]*resourceapi.ResourceSlice, error) {
	if len(rules) == 0 {
		return published, nil
	}
	var objects []runtime.Object
	position := map[string]int{}
	for i, slice := range published {
		objects, position[slice.Name] = append(objects, slice), i
	}
	for _, rule := range rules {
		objects = append(objects, rule)
	}
	factory := informers.NewSharedInformerFactory(fake.NewSimpleClientset(objects...), 0)
	defer factory.Shutdown()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	options := trackerOptions(factory)
	// The rules are in place before the first slice is seen, so no two updates of a slice can race.
	rulesInformer := options.TaintInformer.Informer()
	factory.Start(ctx.Done())
	await(rulesInformer.HasSynced)
	tracked, err := tracker.StartTracker(ctx, options)
	if err != nil {
		return nil, err
	}
	defer tracked.Stop()
	factory.Start(ctx.Done())
	await(tracked.HasSynced)
	patched, err := tracked.ListPatchedResourceSlices()
	slices.SortFunc(patched, func(a, b *resourceapi.ResourceSlice) int { return position[a.Name] - position[b.Name] })
	return patched, err
}

func nothingAllocated() structured.AllocatedState {
	return structured.AllocatedState{
		AllocatedDevices:         sets.New[structured.DeviceID](),
		AllocatedSharedDeviceIDs: sets.New[structured.SharedDeviceID](),
		AggregatedCapacity:       structured.NewConsumedCapacityCollection(),
	}
}

// hold marks what an allocation takes as no longer free.
func hold(state structured.AllocatedState, allocation resourceapi.AllocationResult, features structured.Features) {
	for _, result := range allocation.Devices.Results {
		device := structured.MakeDeviceID(result.Driver, result.Pool, result.Device)
		switch {
		case ptr.Deref(result.AdminAccess, false):
		case result.ShareID != nil && features.ConsumableCapacity:
			state.AllocatedSharedDeviceIDs.Insert(structured.MakeSharedDeviceID(device, result.ShareID))
			if result.ConsumedCapacity != nil {
				state.AggregatedCapacity.Insert(structured.NewDeviceConsumedCapacity(device, result.ConsumedCapacity))
			}
		default:
			state.AllocatedDevices.Insert(device)
		}
	}
}
