package main

import (
	"context"
	"strconv"
	"strings"
	"sync"

	resourceapi "k8s.io/api/resource/v1"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/dynamic-resource-allocation/cel"
	"k8s.io/utils/ptr"
)

type selectorDevice struct {
	resourceapi.Device
	Driver string `json:"driver"`
}

type selectorQuestion struct {
	wording
	Expression         string           `json:"expression"`
	Devices            []selectorDevice `json:"devices"`
	ListAttributes     bool             `json:"listAttributes"`
	ConsumableCapacity *bool            `json:"consumableCapacity"`
}

type selectorAnswer struct {
	Compiles     bool   `json:"compiles"`
	SyntaxError  bool   `json:"syntaxError,omitempty"`
	Cost         string `json:"cost,omitempty"`
	TooExpensive bool   `json:"tooExpensive"`
	TooLong      bool   `json:"tooLong"`
	Results      []any  `json:"results"`
	Wording      string `json:"wording,omitempty"`
}

type compiler interface {
	CompileCELExpression(string, cel.Options) cel.CompilationResult
}

// Upstream keeps only the compiler last asked for, and making one is slow.
var compilers sync.Map

func compilerFor(features cel.Features) compiler {
	known, found := compilers.Load(features)
	if !found {
		known, _ = compilers.LoadOrStore(features, cel.GetCompiler(features))
	}
	return known.(compiler)
}

func selector(q selectorQuestion) (selectorAnswer, error) {
	features := selectorFeatures(ptr.Deref(q.ConsumableCapacity, true), q.ListAttributes)
	compiled := compilerFor(features).CompileCELExpression(q.Expression, cel.Options{EnvType: ptr.To(environment.NewExpressions)})
	answer := selectorAnswer{TooLong: len(q.Expression) > resourceapi.CELSelectorExpressionMaxLength, Results: []any{}}
	if compiled.Error != nil {
		answer.SyntaxError = strings.Contains(compiled.Error.Detail, "Syntax error")
		answer.Wording = q.quote(compiled.Error.Detail)
		return answer, nil
	}
	answer.Compiles = true
	answer.Cost = strconv.FormatUint(compiled.MaxCost, 10)
	answer.TooExpensive = compiled.MaxCost > resourceapi.CELSelectorExpressionMaxCost
	for _, device := range q.Devices {
		matches, _, err := compiled.DeviceMatches(context.Background(), cel.Device{
			Driver:                   device.Driver,
			AllowMultipleAllocations: device.AllowMultipleAllocations,
			Attributes:               device.Attributes,
			Capacity:                 device.Capacity,
		})
		if err != nil {
			answer.Results = append(answer.Results, "error")
			answer.Wording += q.quote(err.Error() + "\n")
		} else {
			answer.Results = append(answer.Results, matches)
		}
	}
	return answer, nil
}
