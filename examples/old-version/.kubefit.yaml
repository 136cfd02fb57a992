# Keeps the example to this folder. With no slices in it, a bundled sample is used.
kubernetesVersion: "1.36"
