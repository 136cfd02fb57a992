import { Interrupted } from '../base/interruption';
import { bugReport } from '../base/words';
import { cursorAt, inPatchedObject } from '../features/cursor';
import { fitProviders } from '../features/fit';
import { type Documentation, paragraphs } from '../features/markdown';
import type {
  Completion,
  Cursor,
  FileContext,
  Lens,
  DocumentSpan,
  Provider,
  SignatureHelp,
  Token,
} from '../features/provider';
import { PROVIDERS } from '../features/registry';
import { marginOf, outermost } from '../manifest/embedded';
import type { Span } from '../manifest/syntax/tree';
import { type Change, planFix, planWithOverlays, type Refusal } from './changes';
import { locate, type Location } from './findings';

type Located<T extends DocumentSpan> = Omit<T, 'document'> & Location;

/** With its documentation as Markdown source. */
type Documented<T> = Omit<T, 'documentation'> & { readonly documentation: string | undefined };
type Signatures = Omit<SignatureHelp, 'signatures'> & { signatures: Documented<SignatureHelp['signatures'][number]>[] };

function documented<T extends { readonly documentation?: Documentation }>(item: T): Documented<T> {
  return { ...item, documentation: paragraphs(item.documentation).source || undefined };
}

/** The editing features of one file. Offsets, in and out, are in the file's text. */
export class Editing {
  constructor(
    private readonly context: FileContext,
    private readonly warn: (message: string) => void,
  ) {}

  /** `withoutVerdict` is for a place where the verdict of a rendered release is told in its stead. */
  hover(offset: number, { withoutVerdict = false } = {}): { markdown: string; span: Span } | undefined {
    const hovers = this.askAt(offset, (provider, cursor) => {
      const hover = withoutVerdict && fitProviders.includes(provider) ? undefined : provider.hover?.(cursor);
      return hover && [{ ...hover, span: this.inFile(cursor, hover.span) }];
    });
    return (
      hovers[0] && { markdown: hovers.map(({ markdown }) => markdown.source).join('\n\n---\n\n'), span: hovers[0].span }
    );
  }

  completions(offset: number): Documented<Completion>[] {
    const cursor = cursorAt(this.context, offset);
    if (!cursor) return [];
    const margin = marginOf(cursor.document);
    if (margin === undefined) return [];
    return this.ask((provider) => provider.complete?.(cursor)).map((item) => {
      const edit = { ...item.edit, text: item.edit.text.replaceAll('\n', `\n${margin}`) };
      return documented({ ...item, edit: this.inFile(cursor, edit) });
    });
  }

  signature(offset: number): Signatures | undefined {
    const [help] = this.askAt(offset, (provider, cursor) => [provider.signature?.(cursor) ?? []].flat());
    return help && { ...help, signatures: help.signatures.map(documented) };
  }

  definitions(offset: number): Location[] {
    return this.located(this.askAt(offset, (provider, cursor) => provider.definitions?.(cursor)));
  }

  references(offset: number, includeDeclaration: boolean): Location[] {
    return this.located(this.askAt(offset, (provider, cursor) => provider.references?.(cursor, includeDeclaration)));
  }

  rename(offset: number): { span: Span; name: string; to(newName: string): Change | Refusal } | undefined {
    return this.askAt(offset, (provider, cursor) => {
      const rename = provider.rename?.(cursor);
      if (!rename) return [];
      const to = (newName: string): Change | Refusal => {
        const fix = rename.to(newName);
        return 'refused' in fix ? fix : planFix(fix, cursor.document, cursor.scope);
      };
      return [{ span: this.inFile(cursor, rename.span), name: rename.name, to }];
    })[0];
  }

  refactorings(offset: number): Change[] {
    return this.changes('refactorings', offset);
  }

  fixes(offset: number): Change[] {
    return this.changes('fixes', offset);
  }

  lenses(): Located<Lens>[] {
    return this.located(this.ask((provider) => provider.lenses?.(this.context)));
  }

  tokens(): Located<Token>[] {
    return this.located(this.ask((provider) => provider.tokens?.(this.context))).sort((a, b) => a.start - b.start);
  }

  symbols(): (Location & { name: string; container: string })[] {
    return this.located(this.ask((provider) => provider.symbols?.(this.context)));
  }

  private changes(kind: 'refactorings' | 'fixes', offset: number): Change[] {
    return this.askAt(offset, (provider, cursor) =>
      provider[kind]?.(cursor).map((fix) => planWithOverlays(fix, cursor.document, cursor.scope)),
    ).filter((plan): plan is Change => !('refused' in plan));
  }

  private ask<T>(question: (provider: Provider) => readonly T[] | undefined): T[] {
    return PROVIDERS.flatMap((provider) => {
      try {
        return question(provider) ?? [];
      } catch (error) {
        if (error instanceof Interrupted) throw error;
        this.warn(bugReport(`A feature failed on ${this.context.file.path}`, error));
        return [];
      }
    });
  }

  private askAt<T>(offset: number, question: (provider: Provider, cursor: Cursor) => readonly T[] | undefined): T[] {
    const cursor = cursorAt(this.context, offset);
    const inner = cursor && inPatchedObject(cursor);
    return inner ? this.ask((provider) => question(provider, inner)) : [];
  }

  private inFile<T extends Span>({ file, document }: Cursor, inner: T): T {
    const { document: outer, span } = outermost(document, inner);
    const base = file.startOf(outer) ?? 0;
    // An empty stretch at the start of a line lies behind the margin of an inline patch.
    const isAtMargin = inner.start === inner.end && document.text[inner.start - 1] === '\n';
    const shift = base + (isAtMargin ? (marginOf(document)?.length ?? 0) : 0);
    return { ...inner, start: shift + span.start, end: shift + span.end };
  }

  private located<T extends DocumentSpan>(places: readonly T[]): Located<T>[] {
    return places.flatMap((place) => {
      const { document, ...rest } = place;
      return locate(this.context.scope, document, place).map((location) => ({ ...rest, ...location }));
    });
  }
}
