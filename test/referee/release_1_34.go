//go:build v1_34

// What only Kubernetes 1.34 spells this way.

package main

import (
	"context"
	"time"
	_ "unsafe"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/client-go/informers"
	typedcore "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/component-base/featuregate"
	"k8s.io/dynamic-resource-allocation/resourceslice/tracker"
	kubeletlifecycle "k8s.io/kubernetes/pkg/kubelet/lifecycle"
	claimregistry "k8s.io/kubernetes/pkg/registry/resource/resourceclaim"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/pod-security-admission/policy"
)

type (
	preFilterResult = framework.PreFilterResult
	nodeScores      = framework.NodePluginScores
)

//go:linkname neverExitWatch k8s.io/client-go/tools/cache.neverExitWatch
var neverExitWatch <-chan time.Time

// Virtual time stands still while an informer waits on a channel that was made outside the bubble.
func init() { neverExitWatch = nil }

func releaseStrategies(namespaces typedcore.NamespaceInterface) map[string]rest.RESTCreateStrategy {
	return map[string]rest.RESTCreateStrategy{
		"ResourceClaim": claimregistry.NewStrategy(namespaces),
	}
}

func trackerOptions(factory informers.SharedInformerFactory) tracker.Options {
	return tracker.Options{
		EnableDeviceTaints: true,
		SliceInformer:      factory.Resource().V1().ResourceSlices(),
		TaintInformer:      factory.Resource().V1alpha3().DeviceTaintRules(),
		ClassInformer:      factory.Resource().V1().DeviceClasses(),
	}
}

func gateDependencies() map[featuregate.Feature][]featuregate.Feature { return nil }

func isInvalidPool(error) bool { return false }

func newEvaluator(checks []policy.Check) (policy.Evaluator, error) {
	return policy.NewEvaluator(checks)
}

func kubeletAdmits(_ context.Context, node func() (*v1.Node, error), pod *kubeletlifecycle.PodAdmitAttributes) bool {
	return kubeletlifecycle.NewPredicateAdmitHandler(node, noEviction{}, noPluginResources).Admit(pod).Admit
}

func breakTieFor(node *nodeScores) { node.TotalScore++ }
