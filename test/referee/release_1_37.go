//go:build v1_37

// What only Kubernetes 1.37 spells this way.

package main

import (
	"context"

	v1 "k8s.io/api/core/v1"
	resourceapi "k8s.io/api/resource/v1"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/dynamic-resource-allocation/resourceslice/tracker"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/controller/job"
	claimcontroller "k8s.io/kubernetes/pkg/controller/resourceclaim"
	kubeletlifecycle "k8s.io/kubernetes/pkg/kubelet/lifecycle"
	claimregistry "k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/scheduling/compositepodgroup"
	"k8s.io/kubernetes/pkg/registry/scheduling/podgroup"
	"k8s.io/kubernetes/pkg/registry/scheduling/workload"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

const releaseAdmission = ",NodeDeclaredFeatureValidator"

type taintRule = resourceapi.DeviceTaintRule

func releaseStrategies(namespaces typedcore.NamespaceInterface) map[string]rest.RESTCreateStrategy {
	return map[string]rest.RESTCreateStrategy{
		"CompositePodGroup": compositepodgroup.NewStrategy(),
		"PodGroup":          podgroup.NewStrategy(),
		"Workload":          workload.Strategy,
		"ResourceClaim":     claimregistry.NewStrategy(namespaces, nil),
	}
}

func trackerOptions(factory informers.SharedInformerFactory) tracker.Options {
	return tracker.Options{
		EnableDeviceTaintRules: true,
		SliceInformer:          factory.Resource().V1().ResourceSlices(),
		TaintInformer:          factory.Resource().V1().DeviceTaintRules(),
	}
}

func newClaimController(ctx context.Context, client kubernetes.Interface, factory informers.SharedInformerFactory) (controller, error) {
	dra, groups := factory.Resource().V1(), factory.Scheduling().V1beta1().PodGroups()
	return claimcontroller.NewController(klog.FromContext(ctx), client, factory.Core().V1().Pods(), groups, dra.ResourceClaims(), dra.ResourceClaimTemplates())
}

func newJobController(ctx context.Context, client kubernetes.Interface, factory informers.SharedInformerFactory) (controller, error) {
	groups := factory.Scheduling().V1beta1()
	return job.NewController(ctx, client, factory.Core().V1().Pods(), factory.Batch().V1().Jobs(), groups.Workloads(), groups.PodGroups())
}

func newSchedulerInformers(client kubernetes.Interface) informers.SharedInformerFactory {
	return scheduler.NewInformerFactory(client, 0, nil)
}

func kubeletAdmits(ctx context.Context, node func() (*v1.Node, error), pod *kubeletlifecycle.PodAdmitAttributes) bool {
	find := func(context.Context, bool) (*v1.Node, error) { return node() }
	pod.Operation = kubeletlifecycle.AddOperation
	return kubeletlifecycle.NewPredicateAdmitHandler(find, noEviction{}, noPluginResources).Admit(ctx, pod).Admit
}

func (noEviction) HandleAdmissionFailure(_ context.Context, _ *v1.Pod, reasons failureReasons, _ kubeletlifecycle.Operation) (failureReasons, error) {
	return reasons, nil
}

// watchQueue only counts cycles, since this queue cannot be asked for a certain pod.
func (o *observer) watchQueue(s *scheduler.Scheduler) {
	s.NextEntity = func(logger klog.Logger) (framework.QueuedEntityInfo, error) {
		o.cycle++
		return s.SchedulingQueue.Pop(logger)
	}
}

func (o *observer) RunPlacementScorePlugins(ctx context.Context, state fwk.PodGroupCycleState, group fwk.PodGroupInfo, placements []*fwk.PodGroupAssignments, states []fwk.PlacementCycleState) ([]fwk.PlacementPluginScores, *fwk.Status) {
	return o.keepWinner(o.Framework.RunPlacementScorePlugins(ctx, state, group, placements, states))
}
