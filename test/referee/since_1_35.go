//go:build !v1_34

// What Kubernetes spells this way from 1.35 on.

package main

import (
	"errors"

	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	"k8s.io/dynamic-resource-allocation/structured"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/pod-security-admission/policy"
)

type (
	preFilterResult = fwk.PreFilterResult
	nodeScores      = fwk.NodePluginScores
)

func gateDependencies() map[featuregate.Feature][]featuregate.Feature {
	return feature.DefaultMutableFeatureGate.Dependencies()
}

func isInvalidPool(err error) bool { return errors.Is(err, structured.ErrFailedAllocationOnNode) }

func newEvaluator(checks []policy.Check) (policy.Evaluator, error) {
	return policy.NewEvaluator(checks, nil)
}

func breakTieFor(node *nodeScores) { node.Randomizer = 1 }
