package main

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	defaults "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
)

type podSecurityQuestion struct {
	Pod     corev1.Pod `json:"pod"`
	Level   string     `json:"level"`
	Version string     `json:"version"`
}

type podSecurityAnswer struct {
	Allowed bool     `json:"allowed"`
	Failed  []string `json:"failed"`
}

// Results do not say which check they come from, so each check is made to give its id as its reason.
var evaluator = sync.OnceValues(func() (policy.Evaluator, error) {
	checks := policy.DefaultChecks()
	for _, check := range checks {
		for i, version := range check.Versions {
			check.Versions[i].CheckPod = func(metadata *metav1.ObjectMeta, spec *corev1.PodSpec) policy.CheckResult {
				return policy.CheckResult{Allowed: version.CheckPod(metadata, spec).Allowed, ForbiddenReason: string(check.ID)}
			}
		}
	}
	return newEvaluator(checks)
})

func podSecurity(q podSecurityQuestion) (answer podSecurityAnswer, err error) {
	var standard api.LevelVersion
	if standard.Level, err = api.ParseLevel(q.Level); err != nil {
		return answer, err
	}
	if standard.Version, err = api.ParseVersion(q.Version); err != nil {
		return answer, err
	}
	checks, err := evaluator()
	if err != nil {
		return answer, err
	}
	defaults.SetObjectDefaults_Pod(&q.Pod)
	answer.Failed = []string{}
	for _, result := range checks.EvaluatePod(standard, &q.Pod.ObjectMeta, &q.Pod.Spec) {
		if !result.Allowed {
			answer.Failed = append(answer.Failed, result.ForbiddenReason)
		}
	}
	slices.Sort(answer.Failed)
	answer.Allowed = len(answer.Failed) == 0
	return answer, nil
}
