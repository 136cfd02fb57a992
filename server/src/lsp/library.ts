// The bundle copies a CommonJS library's exports for each file that imports it, so only this one does.
export * from 'vscode-languageserver/node';
