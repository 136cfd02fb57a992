//go:build !v1_34 && !v1_35

// What Kubernetes spells this way from 1.36 on.

package main

import (
	"slices"

	v1 "k8s.io/api/core/v1"
	resourceapi "k8s.io/api/resource/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/dynamic-resource-allocation/cel"
	"k8s.io/dynamic-resource-allocation/resourceclaim"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

type (
	eventRecorder = events.EventRecorderLogger
	queuedPod     = *framework.QueuedPodInfo
)

func podOf(pod queuedPod) *v1.Pod { return pod.Pod }

func selectorFeatures(consumableCapacity, listAttributes bool) cel.Features {
	return cel.Features{EnableConsumableCapacity: consumableCapacity, EnableListTypeAttributes: listAttributes}
}

func isReservedFor(pod *v1.Pod, claim *resourceapi.ResourceClaim) bool {
	return resourceclaim.IsReservedForPod(pod, claim, false)
}

// keepWinner hands on the best topology domain alone, since the scheduler would throw dice between equals.
func (o *observer) keepWinner(scores []fwk.PlacementPluginScores, status *fwk.Status) ([]fwk.PlacementPluginScores, *fwk.Status) {
	if !status.IsSuccess() {
		return scores, status
	}
	namesWith, top := map[int64][]string{}, int64(0)
	for _, domain := range scores {
		namesWith[domain.TotalScore], top = append(namesWith[domain.TotalScore], domain.Placement.Name), max(top, domain.TotalScore)
	}
	winner := o.choose(namesWith[top], top)
	return slices.DeleteFunc(scores, func(domain fwk.PlacementPluginScores) bool { return domain.Placement.Name != winner }), status
}
