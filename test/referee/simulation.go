package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"testing/synctest"
	"time"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/events"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/scheduler"
	schedulerconfig "k8s.io/kubernetes/pkg/scheduler/apis/config"
	schedulerscheme "k8s.io/kubernetes/pkg/scheduler/apis/config/scheme"
	schedulervalidation "k8s.io/kubernetes/pkg/scheduler/apis/config/validation"
	"k8s.io/utils/ptr"
)

const (
	// Longer than the scheduler's longest back-off. Time is virtual, so waiting is free.
	quietSeconds = 12
	mostMoves    = 20_000
)

// simulation is a cluster in one process: the real scheduler, controllers and admission over a store in memory.
type simulation struct {
	store     *store
	informers informers.SharedInformerFactory
	// The scheduler's informers leave out finished pods.
	schedulerInformers informers.SharedInformerFactory
	scheduler          *scheduler.Scheduler
	observer           *observer
	residents          sets.Set[types.UID]
	// A slow kubelet waits for the scheduler, which then sees deleted pods still in their places.
	slowKubelet bool
}

type simulatedCluster struct {
	Inventory []manifest `json:"inventory"`
	Stock     bool       `json:"stock"`
	// A KubeSchedulerConfiguration, of which the profiles are used.
	Configuration json.RawMessage `json:"configuration"`
}

func newSimulation(ctx context.Context, c simulatedCluster, options ...scheduler.Option) (s *simulation, err error) {
	s = &simulation{store: newStore(), residents: sets.New[types.UID]()}
	s.informers = informers.NewSharedInformerFactory(s.store.client, 0)
	if s.store.admitter, err = newAdmitter(s.store.reader, s.informers, c.Stock); err != nil {
		return nil, err
	}
	for _, m := range c.Inventory {
		s.store.identify(m.object)
		s.residents.Insert(m.object.GetUID())
		if err = s.store.load(resourceOf(m.object), m.object); err != nil {
			return nil, m.blame(err)
		}
	}
	if c.Configuration != nil {
		decoded, version, err := schedulerscheme.Codecs.UniversalDecoder().Decode(c.Configuration, nil, nil)
		if err != nil {
			return nil, err
		}
		configuration := decoded.(*schedulerconfig.KubeSchedulerConfiguration)
		configuration.APIVersion = version.GroupVersion().String()
		if err := schedulervalidation.ValidateKubeSchedulerConfiguration(configuration); err != nil {
			return nil, err
		}
		options = append(options, scheduler.WithProfiles(configuration.Profiles...))
	}
	s.schedulerInformers = newSchedulerInformers(s.store.client)
	noEvents := func(string) eventRecorder { return &events.FakeRecorder{} }
	s.scheduler, err = scheduler.New(ctx, s.store.client, s.schedulerInformers, nil, noEvents, options...)
	return s, err
}

func (s *simulation) start(ctx context.Context) error {
	for _, factory := range []informers.SharedInformerFactory{s.informers, s.schedulerInformers} {
		factory.Start(ctx.Done())
		factory.WaitForCacheSync(ctx.Done())
	}
	return s.scheduler.WaitForHandlersSync(ctx)
}

// stop follows the cancelling of the context.
func (s *simulation) stop() {
	s.scheduler.SchedulingQueue.Close()
	_ = s.scheduler.Profiles.Close()
	s.informers.Shutdown()
	s.schedulerInformers.Shutdown()
}

// runUntilQuiet gives the kubelet or the scheduler one move whenever all else is at rest.
func (s *simulation) runUntilQuiet(ctx context.Context) error {
	quiet, progress := 0, s.store.progress.Load()
	for range mostMoves {
		synctest.Wait()
		if now := s.store.progress.Load(); now != progress {
			quiet, progress = 0, now
		}
		hasQueue := len(s.scheduler.SchedulingQueue.PodsInActiveQ()) > 0
		if !hasQueue || !s.slowKubelet {
			if acted, err := s.actAsKubelet(ctx); err != nil {
				return err
			} else if acted {
				continue
			}
		}
		if hasQueue {
			s.scheduler.ScheduleOne(ctx)
		} else if quiet++; quiet > quietSeconds {
			return nil
		} else {
			time.Sleep(time.Second)
		}
	}
	return errors.New("the cluster never came to rest")
}

// settle also tries each pending pod again, as the scheduler does after five minutes, until that changes nothing.
func (s *simulation) settle(ctx context.Context) error {
	for retried := int64(-1); ; {
		if err := s.runUntilQuiet(ctx); err != nil {
			return err
		}
		pending := map[string]*v1.Pod{}
		for _, pod := range s.workloadPods() {
			if pod.Spec.NodeName == "" {
				pending[string(pod.UID)] = pod
			}
		}
		if len(pending) == 0 || retried == s.store.progress.Load() {
			return nil
		}
		retried = s.store.progress.Load()
		s.scheduler.SchedulingQueue.Activate(klog.FromContext(ctx), pending)
	}
}

type scheduleQuestion struct {
	wording
	simulatedCluster
	Steps       [][]manifest `json:"steps"`
	TieBreak    int          `json:"tieBreak"`
	SlowKubelet bool         `json:"slowKubelet"`
}

type podDevice struct {
	Claim   string `json:"claim"`
	Request string `json:"request"`
	Driver  string `json:"driver"`
	Pool    string `json:"pool"`
	Device  string `json:"device"`
}

type podOutcome struct {
	Name    string      `json:"name"`
	Node    string      `json:"node,omitempty"`
	Started bool        `json:"started"`
	Devices []podDevice `json:"devices"`
	Attempt *attempt    `json:"attempt,omitempty"`
}

type stepOutcome struct {
	Pods     []podOutcome   `json:"pods"`
	Statuses map[string]any `json:"statuses"`
	Refused  string         `json:"refused,omitempty"`
	Wording  string         `json:"wording,omitempty"`
}

type scheduleAnswer struct {
	Steps         []stepOutcome `json:"steps"`
	FirstPod      *attempt      `json:"firstPod,omitempty"`
	WidestTie     int           `json:"widestTie"`
	BindingFailed bool          `json:"bindingFailed,omitempty"`
}

func (s *simulation) outcomeOf(pod *v1.Pod) podOutcome {
	outcome := podOutcome{pod.Name, pod.Spec.NodeName, podutil.IsPodReady(pod), []podDevice{}, nil}
	if pod.Spec.NodeName == "" {
		outcome.Attempt = s.observer.latest[pod.UID]
		return outcome
	}
	claims := s.claimsOf(pod)
	for _, name := range slices.Sorted(maps.Keys(claims)) {
		if claim := claims[name]; claim != nil && claim.Status.Allocation != nil {
			for _, result := range claim.Status.Allocation.Devices.Results {
				outcome.Devices = append(outcome.Devices, podDevice{name, result.Request, result.Driver, result.Pool, result.Device})
			}
		}
	}
	return outcome
}

func (s *simulation) takeStep(ctx context.Context, step []manifest, w wording) (stepOutcome, error) {
	outcome := stepOutcome{Pods: []podOutcome{}, Statuses: map[string]any{}}
	for _, m := range step {
		// A pod that is refused is an answer, whether a controller made it or the user.
		if err := s.store.apply(m); err != nil && err != s.store.admitter.refusal {
			return outcome, m.blame(err)
		}
		synctest.Wait()
	}
	if err := s.settle(ctx); err != nil {
		return outcome, err
	}
	pods := s.workloadPods()
	slices.SortStableFunc(pods, func(a, b *v1.Pod) int { return cmp.Compare(s.observer.turns[a.UID], s.observer.turns[b.UID]) })
	for _, pod := range pods {
		outcome.Pods = append(outcome.Pods, s.outcomeOf(pod))
	}
	for _, m := range step {
		if resource := resourceOf(m.object); resource.Group == "apps" || resource.Group == "batch" {
			stored, err := s.store.Get(resource, m.object.GetNamespace(), m.object.GetName())
			if err != nil {
				return outcome, err
			}
			outcome.Statuses[m.kind()+"/"+m.object.GetName()] = fieldOf(stored, "Status")
		}
	}
	if refusal := s.store.admitter.refusal; refusal != nil {
		outcome.Refused, outcome.Wording = "admission", w.quote(refusal.Error())
		if apierrors.IsInvalid(refusal) {
			outcome.Refused = "invalid"
		}
	}
	return outcome, nil
}

// simulate must run in a synctest bubble.
func simulate(q scheduleQuestion) (answer scheduleAnswer, err error) {
	// Timestamps are cut to seconds, so every question starts on one.
	time.Sleep(time.Until(time.Now().Truncate(time.Minute).Add(time.Minute)))
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s, err := newSimulation(ctx, q.simulatedCluster, scheduler.WithParallelism(1), scheduler.WithPercentageOfNodesToScore(ptr.To[int32](100)))
	if err != nil {
		return answer, err
	}
	var running sync.WaitGroup
	defer func() {
		cancel()
		running.Wait()
		s.stop()
	}()
	s.observer, s.slowKubelet = observe(s.scheduler, q.TieBreak), q.SlowKubelet
	kinds := sets.New[string]()
	for _, m := range slices.Concat(q.Steps...) {
		kinds.Insert(m.kind())
	}
	controllers, err := controllersFor(ctx, kinds, s.store.client, s.informers)
	if err != nil {
		return answer, err
	}
	s.informers.Core().V1().Nodes().Informer()
	if err := s.start(ctx); err != nil {
		return answer, err
	}
	s.scheduler.SchedulingQueue.Run(klog.FromContext(ctx))
	for _, c := range controllers {
		running.Go(func() { c.Run(ctx, 1) })
	}
	time.Sleep(time.Second)
	for _, step := range q.Steps {
		outcome, err := s.takeStep(ctx, step, q.wording)
		if err != nil {
			return answer, err
		}
		answer.Steps = append(answer.Steps, outcome)
	}
	answer.FirstPod, answer.WidestTie, answer.BindingFailed = s.observer.first, s.observer.widestTie, s.observer.bindingFailed
	return answer, nil
}
