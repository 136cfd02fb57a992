//go:build v1_34 || v1_35 || !otherRelease

// What Kubernetes spells this way up to 1.36.

package main

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/kubernetes/pkg/scheduler"
)

func newSchedulerInformers(client kubernetes.Interface) informers.SharedInformerFactory {
	return scheduler.NewInformerFactory(client, 0)
}

func (noEviction) HandleAdmissionFailure(_ context.Context, _ *v1.Pod, reasons failureReasons) (failureReasons, error) {
	return reasons, nil
}
