//go:build !otherRelease

package main

import (
	"context"
	"errors"
	"runtime"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

type refusalQuestion struct {
	simulatedCluster
	Pod     manifest `json:"pod"`
	Repeats int      `json:"repeats"`
}

type refusalTiming struct {
	Filters duration `json:"filters"`
	Cycle   duration `json:"cycle"`
}

func init() { methods["timeRefusal"] = method(timeRefusal) }

// timeRefusal runs the scheduler's cycle for a pod that fits nowhere, in real time and with its usual parallelism.
func timeRefusal(q refusalQuestion) (timings []refusalTiming, _ error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s, err := newSimulation(ctx, q.simulatedCluster)
	if err != nil {
		return nil, err
	}
	defer func() {
		cancel()
		s.stop()
	}()
	s.informers.Start(ctx.Done())
	s.informers.WaitForCacheSync(ctx.Done())
	created, err := s.store.create(podResource, q.Pod.object)
	if err != nil {
		return nil, q.Pod.blame(err)
	} else if err := s.start(ctx); err != nil {
		return nil, err
	}
	pod, err := framework.NewPodInfo(created.(*v1.Pod))
	if err != nil {
		return nil, err
	}

	var timing refusalTiming
	var misfit *framework.FitError
	schedulePod := s.scheduler.SchedulePod
	s.scheduler.SchedulePod = func(ctx context.Context, profile framework.Framework, state fwk.CycleState, pod *framework.QueuedPodInfo) (result scheduler.ScheduleResult, err error) {
		timing.Filters = measure(func() { result, err = schedulePod(ctx, profile, state, pod) })
		if !errors.As(err, &misfit) {
			err = errors.Join(errors.New("the pod fits, or its filters failed"), err)
		}
		return result, err
	}
	s.scheduler.NextPod = func(klog.Logger) (*framework.QueuedPodInfo, error) {
		return &framework.QueuedPodInfo{PodInfo: pod}, nil
	}
	var status *fwk.Status
	s.scheduler.FailureHandler = func(_ context.Context, _ framework.Framework, _ *framework.QueuedPodInfo, failure *fwk.Status, _ *fwk.NominatingInfo, _ time.Time) {
		status = failure
	}
	runtime.GC()
	// The first cycle also copies the whole cluster into a snapshot, which is loading.
	for range q.Repeats + 1 {
		timing.Cycle = measure(func() { s.scheduler.ScheduleOne(ctx) })
		if !status.IsRejected() {
			return nil, errors.Join(errors.New("there is no refusal to time"), status.AsError())
		} else if misfit.Diagnosis.PreFilterMsg != "" {
			return nil, errors.New("the pod is refused before any node is tried: " + misfit.Diagnosis.PreFilterMsg)
		}
		timings = append(timings, timing)
	}
	return timings[1:], nil
}
