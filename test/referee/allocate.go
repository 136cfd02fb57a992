package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	resourceapi "k8s.io/api/resource/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/dynamic-resource-allocation/cel"
	"k8s.io/dynamic-resource-allocation/structured"
	defaults "k8s.io/kubernetes/pkg/apis/resource/v1"
	"k8s.io/utils/ptr"
)

// allocatorFeatures takes from a question the features that this release's allocator has.
type allocatorFeatures struct {
	structured.Features
	listAttributes bool
}

func (f *allocatorFeatures) UnmarshalJSON(text []byte) error {
	var asked map[string]bool
	err := errors.Join(json.Unmarshal(text, &asked), json.Unmarshal(text, &f.Features))
	f.listAttributes = asked["listTypeAttributes"]
	return err
}

type allocateQuestion struct {
	wording
	Slices     []*resourceapi.ResourceSlice `json:"slices"`
	Classes    classList                    `json:"classes"`
	TaintRules []*taintRule                 `json:"taintRules"`
	Nodes      []*corev1.Node               `json:"nodes"`
	Allocated  []*resourceapi.ResourceClaim `json:"allocated"`
	Claims     []*resourceapi.ResourceClaim `json:"claims"`
	Features   allocatorFeatures            `json:"features"`
	MaxCopies  int                          `json:"maxCopies"`
	TimeoutMs  int                          `json:"timeoutMs"`
}

type allocatedDevice struct {
	Claim            int                                             `json:"claim"`
	Request          string                                          `json:"request"`
	Driver           string                                          `json:"driver"`
	Pool             string                                          `json:"pool"`
	Device           string                                          `json:"device"`
	AdminAccess      bool                                            `json:"adminAccess,omitempty"`
	Shared           bool                                            `json:"shared,omitempty"`
	ConsumedCapacity map[resourceapi.QualifiedName]quantity.Quantity `json:"consumedCapacity,omitempty"`
}

type nodeAnswer struct {
	Node        string            `json:"node"`
	Verdict     string            `json:"verdict"`
	InvalidPool bool              `json:"invalidPool,omitempty"`
	Devices     []allocatedDevice `json:"devices"`
	Wording     string            `json:"wording,omitempty"`
}

type copiesAnswer struct {
	Count   int      `json:"count"`
	PerNode []int    `json:"perNode"`
	EndedBy []string `json:"endedBy"`
	Capped  bool     `json:"capped"`
}

type allocateAnswer struct {
	Nodes     []nodeAnswer  `json:"nodes"`
	Copies    *copiesAnswer `json:"copies,omitempty"`
	ElapsedMs float64       `json:"elapsedMs"`
}

var selectorCaches sync.Map

func (q allocateQuestion) newAllocator(state structured.AllocatedState) (structured.Allocator, error) {
	features := selectorFeatures(q.Features.ConsumableCapacity, q.Features.listAttributes)
	cache, found := selectorCaches.Load(features)
	if !found {
		cache, _ = selectorCaches.LoadOrStore(features, cel.NewCache(1000, features))
	}
	return structured.NewAllocator(context.Background(), q.Features.Features, state, q.Classes, q.Slices, cache.(*cel.Cache))
}

func (q allocateQuestion) tryNode(allocator structured.Allocator, node *corev1.Node) (nodeAnswer, []resourceapi.AllocationResult) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(cmp.Or(q.TimeoutMs, 10_000))*time.Millisecond)
	defer cancel()
	allocations, err := allocator.Allocate(ctx, node, q.Claims)
	answer := nodeAnswer{Node: node.Name, Verdict: "does-not-fit", Devices: []allocatedDevice{}}
	switch {
	case err == nil && allocations != nil:
		answer.Verdict = "fits"
	case isInvalidPool(err):
		answer.InvalidPool = true
	case err != nil && ctx.Err() != nil:
		answer.Verdict = "timeout"
	case err != nil:
		answer.Verdict = "error"
	}
	if err != nil {
		answer.Wording = q.quote(err.Error())
	}
	for claim, allocation := range allocations {
		for _, r := range allocation.Devices.Results {
			answer.Devices = append(answer.Devices, allocatedDevice{
				claim, r.Request, r.Driver, r.Pool, r.Device, ptr.Deref(r.AdminAccess, false), r.ShareID != nil, r.ConsumedCapacity})
		}
	}
	return answer, allocations
}

// countCopies allocates the claims again and again, filling each node before the next.
func (q allocateQuestion) countCopies(state structured.AllocatedState) (*copiesAnswer, error) {
	copies := &copiesAnswer{PerNode: make([]int, len(q.Nodes)), EndedBy: []string{}}
	for i, node := range q.Nodes {
		for {
			if copies.Count == q.MaxCopies {
				copies.Capped = true
				return copies, nil
			}
			allocator, err := q.newAllocator(state)
			if err != nil {
				return nil, err
			}
			answer, allocations := q.tryNode(allocator, node)
			if answer.Verdict != "fits" {
				copies.EndedBy = append(copies.EndedBy, answer.Verdict)
				break
			}
			for _, allocation := range allocations {
				hold(state, allocation, q.Features.Features)
			}
			copies.Count++
			copies.PerNode[i]++
		}
	}
	return copies, nil
}

func allocate(q allocateQuestion) (answer allocateAnswer, err error) {
	for _, claim := range q.Claims {
		defaults.SetObjectDefaults_ResourceClaim(claim)
	}
	if q.Slices, err = applyTaintRules(q.Slices, q.TaintRules); err != nil {
		return answer, err
	}
	state := nothingAllocated()
	for _, claim := range q.Allocated {
		hold(state, ptr.Deref(claim.Status.Allocation, resourceapi.AllocationResult{}), q.Features.Features)
	}

	start := time.Now()
	allocator, err := q.newAllocator(state)
	if err != nil {
		return answer, err
	}
	answer.Nodes = make([]nodeAnswer, len(q.Nodes))
	for i, node := range q.Nodes {
		answer.Nodes[i], _ = q.tryNode(allocator, node)
	}
	answer.ElapsedMs = time.Since(start).Seconds() * 1000

	if q.MaxCopies > 0 {
		answer.Copies, err = q.countCopies(state)
	}
	return answer, err
}
