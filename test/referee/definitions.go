package main

import (
	"encoding/json"
	"errors"
	"time"

	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// serveDefinition waits until the kind of a stored CRD is served, and lets later questions find it.
func (c *cluster) serveDefinition(stored []byte) error {
	var definition extensions.CustomResourceDefinition
	if err := json.Unmarshal(stored, &definition); err != nil {
		return err
	}
	spec := definition.Spec
	for _, version := range spec.Versions {
		if !version.Served {
			continue
		}
		kind := resource{APIVersion: spec.Group + "/" + version.Name, Kind: spec.Names.Kind, Plural: spec.Names.Plural,
			Namespaced: spec.Scope == extensions.NamespaceScoped}
		for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
			if _, err := c.demand("GET", kind.path("default"), nil); err == nil {
				break
			} else if time.Now().After(deadline) {
				return errors.Join(errors.New("the CRD is not served"), err)
			}
		}
		c.customKinds.Store(kind.APIVersion+" "+kind.Kind, kind)
	}
	return nil
}
