package main

import (
	"bytes"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const startTimeout = 3 * time.Minute

type profile struct {
	FeatureGates    map[string]bool `json:"featureGates"`
	RuntimeConfig   map[string]bool `json:"runtimeConfig"`
	EmulatedVersion string          `json:"emulatedVersion"`
}

func (p profile) flags() (flags []string) {
	for flag, switches := range map[string]map[string]bool{"feature-gates": p.FeatureGates, "runtime-config": p.RuntimeConfig} {
		var pairs []string
		for _, name := range slices.Sorted(maps.Keys(switches)) {
			pairs = append(pairs, fmt.Sprintf("%s=%t", name, switches[name]))
		}
		if pairs != nil {
			flags = append(flags, "--"+flag+"="+strings.Join(pairs, ","))
		}
	}
	if p.EmulatedVersion != "" {
		flags = append(flags, "--emulated-version="+p.EmulatedVersion)
	}
	slices.Sort(flags)
	return flags
}

// cluster is a running API server.
type cluster struct {
	dir, url               string
	adminToken, guestToken string
	client                 *http.Client
	resources              []resource
	customKinds            sync.Map
	namespaces             sync.Map
	converting             sync.Mutex
	stop                   func()
}

// clusters maps a profile's flags to the function that starts its server, once.
var clusters sync.Map

func clusterFor(p profile) (*cluster, error) {
	flags := p.flags()
	start, _ := clusters.LoadOrStore(strings.Join(flags, " "), sync.OnceValues(func() (*cluster, error) {
		return startCluster(flags)
	}))
	return start.(func() (*cluster, error))()
}

func stopClusters() {
	for _, start := range clusters.Range {
		if c, err := start.(func() (*cluster, error))(); err == nil {
			c.stop()
		}
	}
}

func startCluster(flags []string) (*cluster, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "kubefit-referee-")
	if err != nil {
		return nil, err
	}
	c := &cluster{dir: dir, url: "https://" + address, adminToken: rand.Text(), guestToken: rand.Text()}
	tokens := filepath.Join(dir, "tokens.csv")
	users := c.adminToken + ",admin,1,system:masters\n" + c.guestToken + ",guest,2\n"
	if err := os.WriteFile(tokens, []byte(users), 0o600); err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()

	_, port, _ := net.SplitHostPort(address)
	process := exec.Command(self, append([]string{apiServerCommand, dir, "--secure-port=" + port, "--token-auth-file=" + tokens}, flags...)...)
	process.Stderr = log
	lifeline, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = process.Wait()
		close(exited)
	}()
	c.stop = func() {
		_ = lifeline.Close()
		<-exited
		_ = os.RemoveAll(dir)
	}

	if err = c.awaitReady(exited); err == nil {
		c.resources, err = c.readDiscovery()
	}
	if err != nil {
		text, _ := os.ReadFile(log.Name())
		c.stop()
		return nil, fmt.Errorf("API server with %v: %w\n%s", flags, err, text[max(0, len(text)-1500):])
	}
	return c, nil
}

func (c *cluster) certificatePath() string {
	return filepath.Join(c.dir, "apiserver.crt")
}

func (c *cluster) awaitReady(exited <-chan struct{}) error {
	deadline := time.After(startTimeout)
	for {
		select {
		case <-exited:
			return errors.New("it stopped")
		case <-deadline:
			return errors.New("it never became ready")
		case <-time.After(100 * time.Millisecond):
		}
		certificate, _ := os.ReadFile(c.certificatePath())
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM(certificate) {
			continue
		}
		c.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: 64}}
		if reply, err := c.send("GET", "/readyz", "", nil); err == nil && reply.status == http.StatusOK {
			return nil
		}
		c.client.CloseIdleConnections()
	}
}

type httpReply struct {
	status int
	header http.Header
	body   []byte
}

func (c *cluster) send(verb, path, contentType string, body []byte) (httpReply, error) {
	if !strings.HasPrefix(path, "/") {
		return httpReply{}, fmt.Errorf("path %q must start with a slash", path)
	}
	call, err := http.NewRequest(verb, c.url+path, bytes.NewReader(body))
	if err != nil {
		return httpReply{}, err
	}
	call.Header.Set("Authorization", "Bearer "+c.adminToken)
	call.Header.Set("Accept", "application/json")
	call.Header.Set("Content-Type", contentType)
	reply, err := c.client.Do(call)
	if err != nil {
		return httpReply{}, err
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	return httpReply{reply.StatusCode, reply.Header, content}, err
}

// demand sends a request that must succeed.
func (c *cluster) demand(verb, path string, body []byte) ([]byte, error) {
	reply, err := c.send(verb, path, contentTypeFor(verb), body)
	if err == nil && reply.status >= 300 {
		err = fmt.Errorf("%s %s: %s", verb, path, reply.body)
	}
	return reply.body, err
}

func contentTypeFor(verb string) string {
	if verb == "PATCH" {
		return "application/merge-patch+json"
	}
	return "application/json"
}

type httpQuestion struct {
	Profile profile         `json:"profile"`
	Method  string          `json:"method"`
	Path    string          `json:"path"`
	Body    json.RawMessage `json:"body"`
}

func rawRequest(q httpQuestion) (map[string]any, error) {
	c, err := clusterFor(q.Profile)
	if err != nil {
		return nil, err
	}
	reply, err := c.send(q.Method, q.Path, contentTypeFor(q.Method), q.Body)
	if json.Valid(reply.body) {
		return map[string]any{"status": reply.status, "body": json.RawMessage(reply.body)}, err
	}
	return map[string]any{"status": reply.status, "body": string(reply.body)}, err
}

type profileQuestion struct {
	Profile profile `json:"profile"`
}

// kubeconfig writes a file with the contexts "admin", which is current, and "no-access".
func kubeconfig(q profileQuestion) (string, error) {
	c, err := clusterFor(q.Profile)
	if err != nil {
		return "", err
	}
	path := filepath.Join(c.dir, "kubeconfig")
	return path, os.WriteFile(path, fmt.Appendf(nil, `apiVersion: v1
kind: Config
current-context: admin
clusters: [{name: referee, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: admin, user: {token: %q}}, {name: guest, user: {token: %q}}]
contexts:
  - {name: admin, context: {cluster: referee, user: admin}}
  - {name: no-access, context: {cluster: referee, user: guest}}
`, c.url, c.certificatePath(), c.adminToken, c.guestToken), 0o600)
}
