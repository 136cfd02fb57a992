// The `kubefit` command. The two front ends are bundled apart, so that each loads only its own code.
void (process.argv[2] === 'lsp' && !process.argv.includes('--help') ? import('./lsp/main') : import('./cli/main'));
