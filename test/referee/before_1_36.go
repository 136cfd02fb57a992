//go:build v1_34 || v1_35

// What Kubernetes spells this way up to 1.35.

package main

import (
	"context"

	v1 "k8s.io/api/core/v1"
	resourceapi "k8s.io/api/resource/v1"
	resourcealpha "k8s.io/api/resource/v1alpha3"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/events"
	"k8s.io/dynamic-resource-allocation/cel"
	"k8s.io/dynamic-resource-allocation/resourceclaim"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/controller/job"
	claimcontroller "k8s.io/kubernetes/pkg/controller/resourceclaim"
	"k8s.io/kubernetes/pkg/features"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

const releaseAdmission = ""

type (
	taintRule     = resourcealpha.DeviceTaintRule
	eventRecorder = events.EventRecorder
	queuedPod     = *v1.Pod
)

func podOf(pod queuedPod) *v1.Pod { return pod }

func selectorFeatures(consumableCapacity, _ bool) cel.Features {
	return cel.Features{EnableConsumableCapacity: consumableCapacity}
}

func isReservedFor(pod *v1.Pod, claim *resourceapi.ResourceClaim) bool {
	return resourceclaim.IsReservedForPod(pod, claim)
}

func newClaimController(ctx context.Context, client kubernetes.Interface, factory informers.SharedInformerFactory) (controller, error) {
	dra := factory.Resource().V1()
	return claimcontroller.NewController(klog.FromContext(ctx), claimcontroller.Features{
		AdminAccess:     feature.DefaultFeatureGate.Enabled(features.DRAAdminAccess),
		PrioritizedList: feature.DefaultFeatureGate.Enabled(features.DRAPrioritizedList),
	}, client, factory.Core().V1().Pods(), dra.ResourceClaims(), dra.ResourceClaimTemplates())
}

func newJobController(ctx context.Context, client kubernetes.Interface, factory informers.SharedInformerFactory) (controller, error) {
	return job.NewController(ctx, factory.Core().V1().Pods(), factory.Batch().V1().Jobs(), client)
}

// watchQueue only counts cycles, since this queue cannot be asked for a certain pod.
func (o *observer) watchQueue(s *scheduler.Scheduler) {
	s.NextPod = func(logger klog.Logger) (*framework.QueuedPodInfo, error) {
		o.cycle++
		return s.SchedulingQueue.Pop(logger)
	}
}
