package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"
)

type createQuestion struct {
	wording
	Profile  profile         `json:"profile"`
	Object   json.RawMessage `json:"object"`
	Text     *string         `json:"text"`
	Verbatim bool            `json:"verbatim"`
	Lenient  bool            `json:"lenient"`
	Persist  bool            `json:"persist"`
}

func parseObject(content []byte) (object unstructured.Unstructured) {
	// What is not an object has no kind, and is refused for that.
	_ = kubejson.Unmarshal(content, &object.Object)
	return object
}

// withoutBookkeeping drops the metadata that differs from one run to the next.
func withoutBookkeeping(content []byte) map[string]any {
	object := parseObject(content).Object
	for _, name := range []string{"uid", "resourceVersion", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(object, "metadata", name)
	}
	return object
}

const adminAccessLabel = `"labels": {"resource.kubernetes.io/admin-access": "true"}`

// ensureNamespace makes a namespace that allows admin access, unless a test has stored one of that name.
func (c *cluster) ensureNamespace(name string) error {
	ensure, _ := c.namespaces.LoadOrStore(name, sync.OnceValue(func() error {
		namespace := fmt.Appendf(nil, `{"metadata": {"name": %q, %s}}`, name, adminAccessLabel)
		reply, err := c.send("POST", "/api/v1/namespaces", "application/json", namespace)
		if err == nil && reply.status == http.StatusConflict {
			_, err = c.demand("PATCH", "/api/v1/namespaces/"+name, namespace)
		}
		return err
	}))
	return ensure.(func() error)()
}

func namespaceOf(object unstructured.Unstructured) string {
	return cmp.Or(object.GetNamespace(), "default")
}

func create(q createQuestion) (verdict, error) {
	content, body, contentType := q.Object, []byte(q.Object), "application/json"
	if q.Text != nil {
		read, _ := readYAML(yamlQuestion{q.wording, *q.Text})
		if read.Failed {
			return refusal("syntax", read.Wording), nil
		} else if len(read.Documents) != 1 {
			return verdict{}, fmt.Errorf("the text holds %d documents, not one", len(read.Documents))
		}
		content, body = read.Documents[0], read.Documents[0]
		if q.Verbatim {
			body, contentType = []byte(*q.Text), "application/yaml"
		}
	}
	c, err := clusterFor(q.Profile)
	if err != nil {
		return verdict{}, err
	}
	object := parseObject(content)
	kind, served := c.resourceFor(object.GetAPIVersion(), object.GetKind())
	if !served {
		return refusal("not-served", ""), nil
	}
	namespace := namespaceOf(object)
	if kind.Namespaced {
		if validation.IsDNS1123Label(namespace) != nil {
			answer := refusal("invalid", q.quote("no namespace can have this name"))
			answer.Causes = []cause{{Field: "metadata.namespace", Type: "Invalid"}}
			return answer, nil
		} else if err := c.ensureNamespace(namespace); err != nil {
			return verdict{}, err
		}
	}

	query := url.Values{"fieldValidation": {"Strict"}}
	if q.Lenient {
		query.Set("fieldValidation", "Ignore")
	}
	if !q.Persist {
		query.Set("dryRun", "All")
	}
	reply, err := c.send("POST", kind.path(namespace)+"?"+query.Encode(), contentType, body)
	if err != nil {
		// Some objects crash the request's handler. That is a refusal, provided that the server lives.
		_, down := c.demand("GET", "/livez", nil)
		return refusal("crash", q.quote(err.Error())), down
	}
	if q.Persist && reply.status == http.StatusCreated {
		err = c.finishStoring(kind, object, reply.body)
	}
	return verdictOf(reply, q.wording), err
}

// finishStoring writes a claim's status, which a create ignores, protects a namespace's own labels, and serves a CRD.
func (c *cluster) finishStoring(kind resource, object unstructured.Unstructured, stored []byte) error {
	if kind.Kind == "CustomResourceDefinition" {
		return c.serveDefinition(stored)
	}
	if kind.Kind == "Namespace" {
		c.namespaces.Store(object.GetName(), func() error { return nil })
	}
	if kind.Kind != "ResourceClaim" || object.Object["status"] == nil {
		return nil
	}
	patch, err := json.Marshal(map[string]any{"status": object.Object["status"]})
	if err == nil {
		_, err = c.demand("PATCH", kind.path(namespaceOf(object))+"/"+object.GetName()+"/status", patch)
	}
	return err
}

type convertQuestion struct {
	Profile    profile         `json:"profile"`
	Object     json.RawMessage `json:"object"`
	APIVersion string          `json:"apiVersion"`
}

// convert stores an object, reads it in another version, and deletes it.
func convert(q convertQuestion) (map[string]any, error) {
	c, err := clusterFor(q.Profile)
	if err != nil {
		return nil, err
	}
	object := parseObject(q.Object)
	target, served := c.resourceFor(q.APIVersion, object.GetKind())
	if !served {
		return nil, fmt.Errorf("%s %s is not served", q.APIVersion, object.GetKind())
	}
	c.converting.Lock()
	defer c.converting.Unlock()
	stored, err := create(createQuestion{wording: wording{true}, Profile: q.Profile, Object: q.Object, Persist: true})
	if err != nil {
		return nil, err
	} else if stored.Object == nil {
		return nil, fmt.Errorf("not stored: %s %s", stored.Reason, stored.Wording)
	}
	name, _, _ := unstructured.NestedString(stored.Object, "metadata", "name")
	path := target.path(namespaceOf(object)) + "/" + url.PathEscape(name)
	converted, readErr := c.demand("GET", path, nil)
	_, releaseErr := c.demand("PATCH", path, []byte(`{"metadata": {"finalizers": null}}`))
	_, deleteErr := c.demand("DELETE", path+"?gracePeriodSeconds=0&propagationPolicy=Background", nil)
	return withoutBookkeeping(converted), errors.Join(readErr, releaseErr, deleteErr)
}
