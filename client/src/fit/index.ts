import type { ExtensionContext } from 'vscode';
import type { Server } from '../server';

export function activateFit(_context: ExtensionContext, _server: Server): void {}
