package main

import (
	"context"
	"maps"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/initializer"
	apirequest "k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/registry/apps/controllerrevision"
	"k8s.io/kubernetes/pkg/registry/apps/daemonset"
	"k8s.io/kubernetes/pkg/registry/apps/deployment"
	"k8s.io/kubernetes/pkg/registry/apps/replicaset"
	"k8s.io/kubernetes/pkg/registry/apps/statefulset"
	"k8s.io/kubernetes/pkg/registry/batch/job"
	"k8s.io/kubernetes/pkg/registry/core/limitrange"
	"k8s.io/kubernetes/pkg/registry/core/namespace"
	"k8s.io/kubernetes/pkg/registry/core/node"
	"k8s.io/kubernetes/pkg/registry/core/pod"
	"k8s.io/kubernetes/pkg/registry/node/runtimeclass"
	"k8s.io/kubernetes/pkg/registry/resource/deviceclass"
	"k8s.io/kubernetes/pkg/registry/resource/resourceclaimtemplate"
	"k8s.io/kubernetes/pkg/registry/resource/resourceslice"
	"k8s.io/kubernetes/pkg/registry/scheduling/priorityclass"
	"k8s.io/kubernetes/plugin/pkg/admission/defaulttolerationseconds"
	"k8s.io/kubernetes/plugin/pkg/admission/extendedresourcetoleration"
	"k8s.io/kubernetes/plugin/pkg/admission/limitranger"
	"k8s.io/kubernetes/plugin/pkg/admission/priority"
	runtimeclassadmission "k8s.io/kubernetes/plugin/pkg/admission/runtimeclass"
)

// strategies has the API server's own way to prepare and validate each kind.
func strategies(namespaces corev1.NamespaceInterface) map[string]rest.RESTCreateStrategy {
	known := map[string]rest.RESTCreateStrategy{
		"ControllerRevision":    controllerrevision.Strategy,
		"DaemonSet":             daemonset.Strategy,
		"Deployment":            deployment.Strategy,
		"DeviceClass":           deviceclass.Strategy,
		"Job":                   job.Strategy,
		"LimitRange":            limitrange.Strategy,
		"Namespace":             namespace.Strategy,
		"Node":                  node.Strategy,
		"Pod":                   pod.Strategy,
		"PriorityClass":         priorityclass.Strategy,
		"ReplicaSet":            replicaset.Strategy,
		"ResourceClaimTemplate": resourceclaimtemplate.NewStrategy(namespaces),
		"ResourceSlice":         resourceslice.Strategy,
		"RuntimeClass":          runtimeclass.Strategy,
		"StatefulSet":           statefulset.Strategy,
	}
	maps.Copy(known, releaseStrategies(namespaces))
	return known
}

// admitter takes a new object through the API server's defaults, admission plugins and validation.
type admitter struct {
	strategies map[string]rest.RESTCreateStrategy
	plugins    admission.Interface
	// refusal is the last reason for which a pod was not created.
	refusal error
}

// newAdmitter has those default plugins that change or refuse what scheduling reads, in the server's order.
// Unless the cluster is stock, it also has the one that managed clouds add.
func newAdmitter(client kubernetes.Interface, factory informers.SharedInformerFactory, stock bool) (*admitter, error) {
	limits, err := limitranger.NewLimitRanger(nil)
	if err != nil {
		return nil, err
	}
	plugins := []admission.Interface{limits, priority.NewPlugin(), defaulttolerationseconds.NewDefaultTolerationSeconds()}
	if !stock {
		registry := admission.NewPlugins()
		extendedresourcetoleration.Register(registry)
		tolerations, err := registry.InitPlugin(extendedresourcetoleration.PluginName, nil, admission.PluginInitializers{})
		if err != nil {
			return nil, err
		}
		plugins = append(plugins, tolerations)
	}
	plugins = append(plugins, runtimeclassadmission.NewRuntimeClass())
	for _, plugin := range plugins {
		if wants, does := plugin.(initializer.WantsFeatures); does {
			wants.InspectFeatureGates(feature.DefaultFeatureGate)
		}
		if wants, does := plugin.(initializer.WantsExternalKubeClientSet); does {
			wants.SetExternalKubeClientSet(client)
		}
		if wants, does := plugin.(initializer.WantsExternalKubeInformerFactory); does {
			wants.SetExternalKubeInformerFactory(factory)
		}
		if err := admission.ValidateInitialization(plugin); err != nil {
			return nil, err
		}
	}
	return &admitter{strategies: strategies(client.CoreV1().Namespaces()), plugins: admission.NewChainHandler(plugins...)}, nil
}

// creation is a request to create an object, in the server's internal form.
type creation struct {
	ctx      context.Context
	kind     schema.GroupVersionKind
	internal runtime.Object
	strategy rest.RESTCreateStrategy
}

func (a *admitter) begin(resource schema.GroupVersionResource, o object) (creation, error) {
	kinds, _, err := legacyscheme.Scheme.ObjectKinds(o)
	if err != nil {
		return creation{}, err
	}
	internal, err := legacyscheme.Scheme.ConvertToVersion(o, runtime.InternalGroupVersioner)
	ctx := apirequest.WithRequestInfo(apirequest.WithNamespace(context.Background(), o.GetNamespace()), &apirequest.RequestInfo{
		IsResourceRequest: true, Verb: "create", APIGroup: resource.Group, APIVersion: resource.Version, Resource: resource.Resource,
	})
	return creation{ctx, kinds[0], internal, a.strategies[kinds[0].Kind]}, err
}

func (a *admitter) admit(resource schema.GroupVersionResource, o object) (object, error) {
	legacyscheme.Scheme.Default(o)
	c, err := a.begin(resource, o)
	if err != nil {
		return nil, err
	}
	if _, isPod := o.(*v1.Pod); isPod {
		if err = a.admitPod(c, o); apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
			a.refusal = err
		}
	} else if metav1.GetControllerOf(o) != nil {
		// It was made from a template that has been validated, and compiling its selectors again is slow.
		c.strategy.PrepareForCreate(c.ctx, c.internal)
	} else {
		err = rest.BeforeCreate(c.strategy, c.ctx, c.internal)
	}
	if err != nil {
		return nil, err
	}
	admitted, err := legacyscheme.Scheme.ConvertToVersion(c.internal, c.kind.GroupVersion())
	if err != nil {
		return nil, err
	}
	// The server gives defaults again whenever it reads from storage.
	legacyscheme.Scheme.Default(admitted)
	return admitted.(object), nil
}

func (a *admitter) admitPod(c creation, o object) error {
	attributes := admission.NewAttributesRecord(c.internal, nil, c.kind, o.GetNamespace(), o.GetName(), podResource, "", admission.Create, &metav1.CreateOptions{}, false, nil)
	scheme := admission.NewObjectInterfacesFromScheme(legacyscheme.Scheme)
	if err := a.plugins.(admission.MutationInterface).Admit(c.ctx, attributes, scheme); err != nil {
		return err
	}
	if err := rest.BeforeCreate(c.strategy, c.ctx, c.internal); err != nil {
		return err
	}
	return a.plugins.(admission.ValidationInterface).Validate(c.ctx, attributes, scheme)
}
