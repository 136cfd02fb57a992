package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"

	extensionsscheme "k8s.io/apiextensions-apiserver/pkg/apiserver"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/util/feature"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/component-base/featuregate"
	aggregatorscheme "k8s.io/kube-aggregator/pkg/apiserver/scheme"
)

type resource struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Plural     string   `json:"plural"`
	Namespaced bool     `json:"namespaced"`
	Verbs      []string `json:"verbs"`
}

func versionPath(apiVersion string) string {
	if apiVersion == "v1" {
		return "/api/v1"
	}
	return "/apis/" + apiVersion
}

func (r resource) path(namespace string) string {
	if r.Namespaced {
		return versionPath(r.APIVersion) + "/namespaces/" + url.PathEscape(namespace) + "/" + r.Plural
	}
	return versionPath(r.APIVersion) + "/" + r.Plural
}

func (c *cluster) resourceFor(apiVersion, kind string) (resource, bool) {
	for _, r := range c.resources {
		if r.APIVersion == apiVersion && r.Kind == kind {
			return r, true
		}
	}
	if r, found := c.customKinds.Load(apiVersion + " " + kind); found {
		return r.(resource), true
	}
	return resource{}, false
}

func (c *cluster) get(path string, into any) error {
	body, err := c.demand("GET", path, nil)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

func (c *cluster) readDiscovery() (resources []resource, err error) {
	var groups metav1.APIGroupList
	if err := c.get("/apis", &groups); err != nil {
		return nil, err
	}
	versions := []string{"v1"}
	for _, group := range groups.Groups {
		for _, version := range group.Versions {
			versions = append(versions, version.GroupVersion)
		}
	}
	for _, version := range versions {
		var list metav1.APIResourceList
		if err := c.get(versionPath(version), &list); err != nil {
			return nil, err
		}
		for _, r := range list.APIResources {
			if !strings.Contains(r.Name, "/") {
				resources = append(resources, resource{version, r.Kind, r.Name, r.Namespaced, r.Verbs})
			}
		}
	}
	slices.SortFunc(resources, func(a, b resource) int {
		return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Kind, b.Kind))
	})
	return resources, nil
}

func discover(q profileQuestion) ([]resource, error) {
	c, err := clusterFor(q.Profile)
	if err != nil {
		return nil, err
	}
	return c.resources, nil
}

type kindLifecycle struct {
	APIVersion   string `json:"apiVersion"`
	Kind         string `json:"kind"`
	IntroducedIn string `json:"introducedIn,omitempty"`
	DeprecatedIn string `json:"deprecatedIn,omitempty"`
	RemovedIn    string `json:"removedIn,omitempty"`
	Replacement  string `json:"replacement,omitempty"`
}

func release(object reflect.Value, event string) string {
	getter := object.MethodByName("APILifecycle" + event)
	if !getter.IsValid() {
		return ""
	}
	version := getter.Call(nil)
	return fmt.Sprintf("%d.%d", version[0].Int(), version[1].Int())
}

// lifecycle lists every kind that has Go types, which outlast the serving of a version.
func lifecycle(struct{}) (kinds []kindLifecycle, _ error) {
	for _, scheme := range []*runtime.Scheme{clientscheme.Scheme, extensionsscheme.Scheme, aggregatorscheme.Scheme} {
		for gvk, goType := range scheme.AllKnownTypes() {
			object := reflect.New(goType)
			if _, hasMetadata := object.Interface().(metav1.Object); !hasMetadata || gvk.Version == runtime.APIVersionInternal {
				continue
			}
			kind := kindLifecycle{gvk.GroupVersion().String(), gvk.Kind,
				release(object, "Introduced"), release(object, "Deprecated"), release(object, "Removed"), ""}
			if old, ok := object.Interface().(interface {
				APILifecycleReplacement() schema.GroupVersionKind
			}); ok {
				kind.Replacement = old.APILifecycleReplacement().GroupVersion().String()
			}
			kinds = append(kinds, kind)
		}
	}
	slices.SortFunc(kinds, func(a, b kindLifecycle) int {
		return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Kind, b.Kind))
	})
	return slices.Compact(kinds), nil
}

type gate struct {
	Stage   string                `json:"stage"`
	Default bool                  `json:"default"`
	Locked  bool                  `json:"locked"`
	Needs   []featuregate.Feature `json:"needs"`
}

func gates(struct{}) (map[featuregate.Feature]gate, error) {
	known := map[featuregate.Feature]gate{}
	dependencies := gateDependencies()
	for name, spec := range feature.DefaultMutableFeatureGate.GetAll() {
		stage := cmp.Or(strings.ToLower(string(spec.PreRelease)), "stable")
		needs := append([]featuregate.Feature{}, dependencies[name]...)
		slices.Sort(needs)
		known[name] = gate{stage, spec.Default, spec.LockToDefault, needs}
	}
	return known, nil
}
