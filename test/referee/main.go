// The referee answers questions with real Kubernetes code. It reads one JSON request a line,
// {"id", "method", "params"}, and writes {"id", "result"} or {"id", "error"}, in any order.
// protocol.ts describes the methods.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
)

type request struct {
	ID     int             `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

type response struct {
	ID     int    `json:"id"`
	Result any    `json:"result,omitempty"`
	Error  string `json:"error,omitempty"`
}

// wording is embedded in questions whose answer can carry upstream's own text, for debugging.
type wording struct {
	Wording bool `json:"wording"`
}

func (w wording) quote(text string) string {
	if w.Wording {
		return text
	}
	return ""
}

type handler func(json.RawMessage) (any, error)

func method[Question, Answer any](answer func(Question) (Answer, error)) handler {
	return func(params json.RawMessage) (any, error) {
		var question Question
		decoder := json.NewDecoder(bytes.NewReader(params))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&question); err != nil {
			return nil, err
		}
		return answer(question)
	}
}

var methods = map[string]handler{
	"allocate":      method(allocate),
	"convert":       method(convert),
	"create":        method(create),
	"discover":      method(discover),
	"gates":         method(gates),
	"http":          method(rawRequest),
	"kubeconfig":    method(kubeconfig),
	"lifecycle":     method(lifecycle),
	"podSecurity":   method(podSecurity),
	"schedule":      method(schedule),
	"timePlacement": method(timePlacement),
	"selector":      method(selector),
	"yaml":          method(readYAML),
}

func answer(question request) (reply response) {
	reply.ID = question.ID
	defer func() {
		if cause := recover(); cause != nil {
			reply.Error = fmt.Sprint("panic: ", cause)
		}
	}()
	handle, known := methods[question.Method]
	if !known {
		reply.Error = "no such method"
	} else if result, err := handle(question.Params); err != nil {
		reply.Error = err.Error()
	} else {
		reply.Result = result
	}
	return reply
}

func silenceLogs() {
	klog.SetLoggerWithOptions(logr.Discard(), klog.ContextualLogger(true))
}

func serve() error {
	silenceLogs()
	defer stopClusters()
	defer stopSimulators()

	var writing sync.Mutex
	var running sync.WaitGroup
	defer running.Wait()
	slots := make(chan struct{}, 2*runtime.NumCPU())
	input := json.NewDecoder(bufio.NewReader(os.Stdin))
	output := json.NewEncoder(os.Stdout)
	for {
		var question request
		if err := input.Decode(&question); err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			reply := answer(question)
			writing.Lock()
			defer writing.Unlock()
			if err := output.Encode(reply); err != nil {
				_ = output.Encode(response{ID: reply.ID, Error: err.Error()})
			}
		})
	}
}

func main() {
	var err error
	if len(os.Args) > 2 && os.Args[1] == apiServerCommand {
		err = runAPIServer(os.Args[2], os.Args[3:])
	} else if len(os.Args) > 2 && os.Args[1] == simulatorCommand {
		silenceLogs()
		err = runSimulator(os.Args[2])
	} else {
		err = serve()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
