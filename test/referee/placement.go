package main

import (
	"context"
	"runtime"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/klog/v2"
)

type placementQuestion struct {
	simulatedCluster
	Pods []manifest `json:"pods"`
}

type placementTiming struct {
	duration
	Bound int `json:"bound"`
}

// timePlacement gives each pod one cycle of the scheduler, in real time and with its usual parallelism and sampling.
func timePlacement(q placementQuestion) (timing placementTiming, _ error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s, err := newSimulation(ctx, q.simulatedCluster)
	if err != nil {
		return timing, err
	}
	defer func() {
		cancel()
		s.stop()
	}()
	pods := s.informers.Core().V1().Pods().Lister()
	s.informers.Start(ctx.Done())
	s.informers.WaitForCacheSync(ctx.Done())
	for _, m := range q.Pods {
		if _, err := s.store.create(podResource, m.object); err != nil {
			return timing, m.blame(err)
		}
	}
	if err := s.start(ctx); err != nil {
		return timing, err
	}
	s.scheduler.SchedulingQueue.Run(klog.FromContext(ctx))
	isWaiting := func(pod *v1.Pod) bool { return pod.Spec.NodeName == "" }
	runtime.GC()
	timing.duration = measure(func() {
		for range q.Pods {
			s.scheduler.ScheduleOne(ctx)
		}
		// Binding goes on in the background.
		for before := -1; timing.Bound > before; {
			time.Sleep(time.Second)
			all, _ := pods.List(labels.Everything())
			before, timing.Bound = timing.Bound, 0
			for _, pod := range all {
				if !isWaiting(pod) && !s.residents.Has(pod.UID) {
					timing.Bound++
				}
			}
		}
	})
	return timing, nil
}
