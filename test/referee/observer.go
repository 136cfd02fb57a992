package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

// From this tie break on, choices are drawn from a seed.
const firstSeededTieBreak = 8

// attempt is what the scheduler found for one pod.
type attempt struct {
	Feasible []string                    `json:"feasible"`
	Refused  map[string][]string         `json:"refused"`
	Scores   map[string]map[string]int64 `json:"scores"`
	Failed   bool                        `json:"failed,omitempty"`
}

// observer wraps the default profile. It takes notes, and decides only what the scheduler leaves to chance.
type observer struct {
	framework.Framework
	tieBreak  int
	widestTie int
	cycle     int
	// bindingFailed tells that a pod was given a node, and then could not be bound to it.
	bindingFailed bool
	// turns orders pods by when a node was last chosen for them.
	turns    map[types.UID]int
	lastTurn int
	// first is of the first cycle's first pod, and latest has each pod's last cycle.
	first, current *attempt
	latest         map[types.UID]*attempt
	latestCycle    map[types.UID]int
}

func observe(s *scheduler.Scheduler, tieBreak int) *observer {
	o := &observer{Framework: s.Profiles[v1.DefaultSchedulerName], tieBreak: tieBreak,
		turns: map[types.UID]int{}, latest: map[types.UID]*attempt{}, latestCycle: map[types.UID]int{}}
	s.Profiles[v1.DefaultSchedulerName] = o
	o.watchQueue(s)
	schedulePod := s.SchedulePod
	s.SchedulePod = func(ctx context.Context, profile framework.Framework, state fwk.CycleState, pod queuedPod) (scheduler.ScheduleResult, error) {
		o.begin(podOf(pod).UID)
		result, err := schedulePod(ctx, profile, state, pod)
		var misfit *framework.FitError
		if err == nil {
			o.lastTurn++
			o.turns[podOf(pod).UID] = o.lastTurn
		} else if !errors.As(err, &misfit) {
			o.current.Failed = true
		}
		o.current = nil
		return result, err
	}
	return o
}

// begin opens a pod's notes. A gang's pod is tried once for each topology domain, and those add up.
func (o *observer) begin(pod types.UID) {
	if o.latestCycle[pod] != o.cycle {
		o.latestCycle[pod] = o.cycle
		o.latest[pod] = &attempt{Feasible: []string{}, Refused: map[string][]string{}, Scores: map[string]map[string]int64{}}
	}
	o.current = o.latest[pod]
	o.first = cmp.Or(o.first, o.current)
}

// choose picks among equals: the first by name, the last, the second, the third and so on, and later by a seed.
func (o *observer) choose(names []string, salt int64) string {
	slices.Sort(names)
	o.widestTie = max(o.widestTie, len(names))
	switch {
	case o.tieBreak == 0:
		return names[0]
	case o.tieBreak == 1:
		return names[len(names)-1]
	case o.tieBreak < firstSeededTieBreak:
		return names[(o.tieBreak-1)%len(names)]
	}
	seed := crc32.ChecksumIEEE(fmt.Append(nil, names, salt, o.cycle))
	return names[rand.New(rand.NewPCG(uint64(o.tieBreak), uint64(seed))).IntN(len(names))]
}

// byAge relies on the store, which numbers UIDs.
func byAge(a, b *v1.Pod) int {
	return cmp.Compare(a.UID, b.UID)
}

// causesOf names the plugin that refused, and for NodeResourcesFit each resource that is short.
func causesOf(status *fwk.Status) (causes []string) {
	if status.Plugin() != "NodeResourcesFit" {
		return []string{status.Plugin()}
	}
	for _, reason := range status.Reasons() {
		causes = append(causes, "NodeResourcesFit:"+reason[strings.LastIndex(reason, " ")+1:])
	}
	return causes
}

func insertSorted(names []string, name string) []string {
	if at, found := slices.BinarySearch(names, name); !found {
		return slices.Insert(names, at, name)
	}
	return names
}

func (o *observer) noteRefusal(cause, node string) {
	o.current.Refused[cause] = insertSorted(o.current.Refused[cause], node)
}

func (o *observer) RunPreFilterPlugins(ctx context.Context, state fwk.CycleState, pod *v1.Pod) (*preFilterResult, *fwk.Status, sets.Set[string]) {
	result, status, narrowedBy := o.Framework.RunPreFilterPlugins(ctx, state, pod)
	nodes, _ := o.SnapshotSharedLister().NodeInfos().List()
	for _, node := range nodes {
		if name := node.Node().Name; status.IsRejected() {
			o.noteRefusal(cmp.Or(status.Plugin(), "NodeAffinity"), name)
		} else if !result.AllNodes() && !result.NodeNames.Has(name) {
			o.noteRefusal("NodeAffinity", name)
		}
	}
	return result, status, narrowedBy
}

func (o *observer) RunFilterPluginsWithNominatedPods(ctx context.Context, state fwk.CycleState, pod *v1.Pod, node fwk.NodeInfo) *fwk.Status {
	status := o.Framework.RunFilterPluginsWithNominatedPods(ctx, state, pod, node)
	if status.IsSuccess() {
		o.current.Feasible = insertSorted(o.current.Feasible, node.Node().Name)
		return status
	}
	for _, cause := range causesOf(status) {
		o.noteRefusal(cause, node.Node().Name)
	}
	return status
}

func (o *observer) RunScorePlugins(ctx context.Context, state fwk.CycleState, pod *v1.Pod, nodes []fwk.NodeInfo) ([]nodeScores, *fwk.Status) {
	scores, status := o.Framework.RunScorePlugins(ctx, state, pod, nodes)
	if !status.IsSuccess() {
		return scores, status
	}
	namesWith, top := map[int64][]string{}, int64(0)
	for _, node := range scores {
		namesWith[node.TotalScore], top = append(namesWith[node.TotalScore], node.Name), max(top, node.TotalScore)
		o.current.Scores[node.Name] = map[string]int64{}
		for _, score := range node.Scores {
			o.current.Scores[node.Name][score.Name] = score.Score
		}
	}
	winner := o.choose(namesWith[top], top)
	breakTieFor(&scores[slices.IndexFunc(scores, func(node nodeScores) bool { return node.Name == winner })])
	return scores, status
}

func (o *observer) RunPreBindPlugins(ctx context.Context, state fwk.CycleState, pod *v1.Pod, node string) *fwk.Status {
	status := o.Framework.RunPreBindPlugins(ctx, state, pod, node)
	if !status.IsSuccess() {
		o.bindingFailed = true
	}
	return status
}
