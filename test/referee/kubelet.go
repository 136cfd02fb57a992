package main

import (
	"context"
	"slices"

	v1 "k8s.io/api/core/v1"
	resourceapi "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/dynamic-resource-allocation/resourceclaim"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	kubeletlifecycle "k8s.io/kubernetes/pkg/kubelet/lifecycle"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

// workloadPods gives the pods that are not of the inventory.
func (s *simulation) workloadPods() []*v1.Pod {
	pods, _ := s.informers.Core().V1().Pods().Lister().List(labels.Everything())
	pods = slices.DeleteFunc(pods, func(pod *v1.Pod) bool { return s.residents.Has(pod.UID) })
	slices.SortFunc(pods, byAge)
	return pods
}

// claimsOf gives a pod's claims by the pod's name for each, with nil for one that does not exist.
func (s *simulation) claimsOf(pod *v1.Pod) map[string]*resourceapi.ResourceClaim {
	lister := s.informers.Resource().V1().ResourceClaims().Lister().ResourceClaims(pod.Namespace)
	claims := map[string]*resourceapi.ResourceClaim{}
	for _, entry := range pod.Spec.ResourceClaims {
		claims[entry.Name] = nil
		if name, _, _ := resourceclaim.Name(pod, &entry); name != nil {
			claims[entry.Name], _ = lister.Get(*name)
		}
	}
	if status := pod.Status.ExtendedResourceClaimStatus; status != nil {
		claims[""], _ = lister.Get(status.ResourceClaimName)
	}
	return claims
}

// actAsKubelet finishes one deleted pod or starts one bound pod, and tells whether there was one.
func (s *simulation) actAsKubelet(ctx context.Context) (bool, error) {
	for _, pod := range s.workloadPods() {
		pods := s.store.client.CoreV1().Pods(pod.Namespace)
		if pod.DeletionTimestamp != nil {
			if *pod.DeletionGracePeriodSeconds > 0 {
				return true, pods.Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0))
			}
		} else if pod.Spec.NodeName != "" && pod.Status.Phase == v1.PodPending && s.canStart(ctx, pod) {
			pod = pod.DeepCopy()
			pod.Status.Phase = v1.PodRunning
			podutil.UpdatePodCondition(&pod.Status, &v1.PodCondition{Type: v1.PodReady, Status: v1.ConditionTrue})
			_, err := pods.UpdateStatus(ctx, pod, metav1.UpdateOptions{})
			return true, err
		}
	}
	return false, nil
}

// canStart trusts the scheduler. A pod that named its own node must pass the real kubelet's admission, and have its
// claims. One that fails stays Pending here, where a real kubelet would fail it and its controller make the next.
func (s *simulation) canStart(ctx context.Context, pod *v1.Pod) bool {
	if _, scheduled := s.observer.turns[pod.UID]; scheduled {
		return true
	}
	for _, claim := range s.claimsOf(pod) {
		if claim == nil || !isReservedFor(pod, claim) {
			return false
		}
	}
	others, _ := s.informers.Core().V1().Pods().Lister().List(labels.Everything())
	others = slices.DeleteFunc(others, func(other *v1.Pod) bool {
		waiting := !s.residents.Has(other.UID) && other.Status.Phase == v1.PodPending
		return other.Spec.NodeName != pod.Spec.NodeName || waiting || podutil.IsPodTerminal(other)
	})
	node := func() (*v1.Node, error) { return s.informers.Core().V1().Nodes().Lister().Get(pod.Spec.NodeName) }
	return kubeletAdmits(ctx, node, &kubeletlifecycle.PodAdmitAttributes{Pod: pod, OtherPods: others})
}

type (
	failureReasons = []kubeletlifecycle.PredicateFailureReason
	noEviction     struct{}
)

func noPluginResources(*framework.NodeInfo, *kubeletlifecycle.PodAdmitAttributes) error { return nil }
