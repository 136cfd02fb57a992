# kubefit-inventory: formatVersion 2
# kubernetesVersion: 1.36.3
# imported: 2026-12-31T12:55:36Z
# Written by kubefit import from context "admin". Do not apply it to a cluster.
---
{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"pools.example.com"},"spec":{"group":"example.com","names":{"plural":"pools","singular":"pool","kind":"Pool","listKind":"PoolList"},"scope":"Namespaced","versions":[{"name":"v1","served":true,"storage":true,"schema":{
 "openAPIV3Schema":
  {"type":"object","properties":{"spec":{"type":"object","required":["model"],"properties":{"max":{"type":"integer","default":4},"min":{"type":"integer","default":1},"mode":{"type":"string","enum":["Fast","Exact"]},"model":{"description":"The model to serve, such as <org>/$(NAME).","type":"string"}},"x-kubernetes-validations":[{"rule":"self.min <= self.max","messageExpression":"'must be at most %d'.format([self.max])","fieldPath":".min"}]}}}
 }}]}}
