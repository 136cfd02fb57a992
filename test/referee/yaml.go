package main

import (
	"encoding/json"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"
)

type yamlQuestion struct {
	wording
	Text string `json:"text"`
}

type yamlAnswer struct {
	Documents []json.RawMessage `json:"documents"`
	Failed    bool              `json:"failed"`
	Wording   string            `json:"wording,omitempty"`
}

// readYAML gives the JSON that kubectl would send for each document, up to the first it cannot read.
func readYAML(q yamlQuestion) (yamlAnswer, error) {
	answer := yamlAnswer{Documents: []json.RawMessage{}}
	text := transform.NewReader(strings.NewReader(q.Text), unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	decoder := yaml.NewYAMLOrJSONDecoder(text, 4096)
	for {
		document, err := nextDocument(decoder)
		if err == io.EOF {
			return answer, nil
		} else if err != nil {
			answer.Failed, answer.Wording = true, q.quote(err.Error())
			return answer, nil
		} else if document != nil {
			answer.Documents = append(answer.Documents, document)
		}
	}
}

// nextDocument gives nil for an empty document. Like kubectl, it passes the content through untyped values.
func nextDocument(decoder *yaml.YAMLOrJSONDecoder) (json.RawMessage, error) {
	var raw runtime.RawExtension
	if err := decoder.Decode(&raw); err != nil || len(raw.Raw) == 0 {
		return nil, err
	}
	var content any
	if err := kubejson.Unmarshal(raw.Raw, &content); err != nil || content == nil {
		return nil, err
	}
	return json.Marshal(content)
}
