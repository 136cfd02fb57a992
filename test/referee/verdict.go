package main

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kubenet "k8s.io/apimachinery/pkg/util/net"
)

type cause struct {
	Field string `json:"field"`
	Type  string `json:"type"`
}

// verdict is the API server's reply, reduced to data.
type verdict struct {
	Accepted bool           `json:"accepted"`
	Status   int            `json:"status"`
	Reason   string         `json:"reason,omitempty"`
	Causes   []cause        `json:"causes"`
	Warnings []cause        `json:"warnings"`
	Object   map[string]any `json:"object,omitempty"`
	Wording  string         `json:"wording,omitempty"`
}

func refusal(reason, wording string) verdict {
	return verdict{Reason: reason, Causes: []cause{}, Warnings: []cause{}, Wording: wording}
}

var (
	strictFailure  = regexp.MustCompile(`(unknown|duplicate) field ("(?:[^"\\]|\\.)*")`)
	repeatedKey    = regexp.MustCompile(`key ("(?:[^"\\]|\\.)*") already set in map`)
	typeFailure    = regexp.MustCompile(`cannot unmarshal .* into Go (?:struct field [^.\s]*\.(\S+)|value) of type`)
	quantityFailed = regexp.MustCompile(`quantities must match|unable to parse (quantity's suffix|numeric part)`)

	versionWarning    = regexp.MustCompile(`^(\S+/)?v\d\w* [A-Z]\w+ is deprecated`)
	annotationWarning = regexp.MustCompile(`^annotation "?([^"\s]+)`)
	fieldWarning      = regexp.MustCompile(`^(\w+(?:\.\w+|\[[^\]]*\])+|\w+:)`)
	deprecation       = regexp.MustCompile(`(?i)deprecated|non-functional|no longer`)
)

func decodingCauses(message string) (causes []cause) {
	for _, match := range strictFailure.FindAllStringSubmatch(message, -1) {
		field, _ := strconv.Unquote(match[2])
		causes = append(causes, cause{field, map[string]string{"unknown": "UnknownField", "duplicate": "DuplicateField"}[match[1]]})
	}
	for _, match := range repeatedKey.FindAllStringSubmatch(message, -1) {
		key, _ := strconv.Unquote(match[1])
		causes = append(causes, cause{key, "DuplicateField"})
	}
	if match := typeFailure.FindStringSubmatch(message); match != nil {
		causes = append(causes, cause{match[1], "WrongType"})
	} else if quantityFailed.MatchString(message) {
		causes = append(causes, cause{"", "BadQuantity"})
	}
	return causes
}

func warningOf(text string) cause {
	warning := cause{Type: "Other"}
	if deprecation.MatchString(text) {
		warning.Type = "Deprecated"
	}
	if versionWarning.MatchString(text) {
		warning.Field = "apiVersion"
	} else if match := annotationWarning.FindStringSubmatch(text); match != nil {
		warning.Field = "metadata.annotations[" + match[1] + "]"
	} else {
		warning.Field = strings.TrimSuffix(fieldWarning.FindString(text), ":")
	}
	return warning
}

// sorted hides the order of Go's maps, in which the server finds some causes.
func sorted(causes []cause) []cause {
	slices.SortFunc(causes, func(a, b cause) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Type, b.Type))
	})
	return slices.Compact(causes)
}

func verdictOf(reply httpReply, w wording) verdict {
	answer := refusal("", "")
	answer.Status = reply.status
	var texts []string
	warnings, _ := kubenet.ParseWarningHeaders(reply.header["Warning"])
	for _, warning := range warnings {
		answer.Warnings = append(answer.Warnings, warningOf(warning.Text))
		texts = append(texts, "Warning: "+warning.Text)
	}

	var status metav1.Status
	if reply.status >= 300 {
		_ = json.Unmarshal(reply.body, &status)
		texts = append(texts, status.Message)
	}
	switch {
	case reply.status < 300:
		answer.Accepted, answer.Object = true, withoutBookkeeping(reply.body)
	case status.Reason == metav1.StatusReasonAlreadyExists:
		answer.Accepted = true
	case reply.status == http.StatusBadRequest:
		answer.Reason, answer.Causes = "decoding", append(answer.Causes, decodingCauses(status.Message)...)
	case reply.status == http.StatusUnprocessableEntity && status.Details != nil:
		answer.Reason = "invalid"
		for _, c := range status.Details.Causes {
			answer.Causes = append(answer.Causes, cause{c.Field, strings.TrimPrefix(string(c.Type), "FieldValue")})
		}
	case reply.status == http.StatusForbidden:
		answer.Reason = "admission"
	default:
		answer.Reason = "other"
	}
	answer.Causes, answer.Warnings = sorted(answer.Causes), sorted(answer.Warnings)
	answer.Wording = w.quote(strings.Join(texts, "\n"))
	return answer
}
