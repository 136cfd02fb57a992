//go:build !otherRelease

// What only Kubernetes 1.36 spells this way. It is the release of go.mod, and needs no build tag.

package main

import (
	"cmp"
	"context"
	"slices"

	v1 "k8s.io/api/core/v1"
	resourcebeta "k8s.io/api/resource/v1beta2"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/dynamic-resource-allocation/resourceslice/tracker"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	daemonutil "k8s.io/kubernetes/pkg/controller/daemon/util"
	"k8s.io/kubernetes/pkg/controller/job"
	claimcontroller "k8s.io/kubernetes/pkg/controller/resourceclaim"
	"k8s.io/kubernetes/pkg/features"
	kubeletlifecycle "k8s.io/kubernetes/pkg/kubelet/lifecycle"
	claimregistry "k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/scheduling/podgroup"
	"k8s.io/kubernetes/pkg/registry/scheduling/workload"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

const releaseAdmission = ",PodGroupWorkloadExists"

type taintRule = resourcebeta.DeviceTaintRule

func releaseStrategies(namespaces typedcore.NamespaceInterface) map[string]rest.RESTCreateStrategy {
	return map[string]rest.RESTCreateStrategy{
		"PodGroup":      podgroup.NewStrategy(),
		"Workload":      workload.Strategy,
		"ResourceClaim": claimregistry.NewStrategy(namespaces, nil),
	}
}

func trackerOptions(factory informers.SharedInformerFactory) tracker.Options {
	return tracker.Options{
		EnableDeviceTaintRules: true,
		SliceInformer:          factory.Resource().V1().ResourceSlices(),
		TaintInformer:          factory.Resource().V1beta2().DeviceTaintRules(),
		ClassInformer:          factory.Resource().V1().DeviceClasses(),
	}
}

func newClaimController(ctx context.Context, client kubernetes.Interface, factory informers.SharedInformerFactory) (controller, error) {
	dra := factory.Resource().V1()
	return claimcontroller.NewController(klog.FromContext(ctx), claimcontroller.Features{
		AdminAccess:            feature.DefaultFeatureGate.Enabled(features.DRAAdminAccess),
		PrioritizedList:        feature.DefaultFeatureGate.Enabled(features.DRAPrioritizedList),
		WorkloadResourceClaims: feature.DefaultFeatureGate.Enabled(features.DRAWorkloadResourceClaims),
	}, client, factory.Core().V1().Pods(), factory.Scheduling().V1alpha2().PodGroups(), dra.ResourceClaims(), dra.ResourceClaimTemplates())
}

func newJobController(ctx context.Context, client kubernetes.Interface, factory informers.SharedInformerFactory) (controller, error) {
	groups := factory.Scheduling().V1alpha2()
	return job.NewController(ctx, client, factory.Core().V1().Pods(), factory.Batch().V1().Jobs(), groups.Workloads(), groups.PodGroups())
}

func kubeletAdmits(_ context.Context, node func() (*v1.Node, error), pod *kubeletlifecycle.PodAdmitAttributes) bool {
	find := func(context.Context, bool) (*v1.Node, error) { return node() }
	return kubeletlifecycle.NewPredicateAdmitHandler(find, noEviction{}, noPluginResources).Admit(pod).Admit
}

func (o *observer) watchQueue(s *scheduler.Scheduler) {
	s.NextPod = func(logger klog.Logger) (*framework.QueuedPodInfo, error) {
		o.cycle++
		return s.SchedulingQueue.PopSpecificPod(logger, o.nextPod(s.SchedulingQueue.PodsInActiveQ())), nil
	}
}

// nextPod keeps the queue's order, priority and then age, without the races between pods that are made at once.
// A DaemonSet's pods differ, and are made in no order, so that is a tie.
func (o *observer) nextPod(pods []*v1.Pod) *v1.Pod {
	next := slices.MinFunc(pods, func(a, b *v1.Pod) int {
		return cmp.Or(cmp.Compare(corev1.PodPriority(b), corev1.PodPriority(a)), byAge(a, b))
	})
	if len(next.OwnerReferences) == 0 || next.OwnerReferences[0].Kind != "DaemonSet" {
		return next
	}
	var nodes []string
	podFor := map[string]*v1.Pod{}
	for _, pod := range pods {
		if len(pod.OwnerReferences) > 0 && pod.OwnerReferences[0].UID == next.OwnerReferences[0].UID {
			node, _ := daemonutil.GetTargetNodeName(pod)
			nodes, podFor[node] = append(nodes, node), pod
		}
	}
	return podFor[o.choose(nodes, 0)]
}

func (o *observer) RunPlacementScorePlugins(ctx context.Context, state fwk.PodGroupCycleState, group fwk.PodGroupInfo, placements []*fwk.PodGroupAssignments) ([]fwk.PlacementPluginScores, *fwk.Status) {
	return o.keepWinner(o.Framework.RunPlacementScorePlugins(ctx, state, group, placements))
}
