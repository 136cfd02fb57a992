//go:build v1_35

// What only Kubernetes 1.35 spells this way.

package main

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/client-go/informers"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/dynamic-resource-allocation/resourceslice/tracker"
	kubeletlifecycle "k8s.io/kubernetes/pkg/kubelet/lifecycle"
	claimregistry "k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/registry/scheduling/workload"
)

func releaseStrategies(namespaces typedcore.NamespaceInterface) map[string]rest.RESTCreateStrategy {
	return map[string]rest.RESTCreateStrategy{
		"Workload":      workload.Strategy,
		"ResourceClaim": claimregistry.NewStrategy(namespaces),
	}
}

func trackerOptions(factory informers.SharedInformerFactory) tracker.Options {
	return tracker.Options{
		EnableDeviceTaintRules: true,
		SliceInformer:          factory.Resource().V1().ResourceSlices(),
		TaintInformer:          factory.Resource().V1alpha3().DeviceTaintRules(),
		ClassInformer:          factory.Resource().V1().DeviceClasses(),
	}
}

func kubeletAdmits(_ context.Context, node func() (*v1.Node, error), pod *kubeletlifecycle.PodAdmitAttributes) bool {
	find := func(context.Context, bool) (*v1.Node, error) { return node() }
	return kubeletlifecycle.NewPredicateAdmitHandler(find, noEviction{}, noPluginResources).Admit(pod).Admit
}
