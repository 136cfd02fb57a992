package main

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/kubernetes/pkg/controller/daemon"
	"k8s.io/kubernetes/pkg/controller/deployment"
	"k8s.io/kubernetes/pkg/controller/replicaset"
	"k8s.io/kubernetes/pkg/controller/statefulset"
)

type controller interface {
	Run(ctx context.Context, workers int)
}

// controllersFor makes the controller of claims, and those of the kinds given.
func controllersFor(ctx context.Context, kinds sets.Set[string], client kubernetes.Interface, factory informers.SharedInformerFactory) (controllers []controller, failure error) {
	add := func(c controller, err error) {
		controllers, failure = append(controllers, c), errors.Join(failure, err)
	}
	apps, pods := factory.Apps().V1(), factory.Core().V1().Pods()
	add(newClaimController(ctx, client, factory))
	if kinds.Has("Deployment") {
		add(deployment.NewDeploymentController(ctx, apps.Deployments(), apps.ReplicaSets(), pods, client))
	}
	if kinds.HasAny("Deployment", "ReplicaSet") {
		add(replicaset.NewReplicaSetController(ctx, apps.ReplicaSets(), pods, client, replicaset.BurstReplicas), nil)
	}
	if kinds.Has("Job") {
		add(newJobController(ctx, client, factory))
	}
	if kinds.Has("StatefulSet") {
		add(statefulset.NewStatefulSetController(ctx, pods, apps.StatefulSets(), factory.Core().V1().PersistentVolumeClaims(), apps.ControllerRevisions(), client), nil)
	}
	if kinds.Has("DaemonSet") {
		add(daemon.NewDaemonSetsController(ctx, apps.DaemonSets(), apps.ControllerRevisions(), pods, factory.Core().V1().Nodes(), client, flowcontrol.NewBackOff(time.Second, 15*time.Minute)))
	}
	return controllers, failure
}
