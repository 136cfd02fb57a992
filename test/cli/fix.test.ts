import { chmodSync, lstatSync, readFileSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { MIGRATED_CLAIM, OLD_CLAIM, POD, RIGHT_TYPE, WRONG_TYPE } from '../support/manifests';
import { inScratch, kubefit } from '../support/scratch';

test('fixes in place, keeping modes, encodings and links', () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  return inScratch(
    { 'claim.yaml': OLD_CLAIM, 'wide.yaml': utf16(WRONG_TYPE), 'target.txt': `\ufeff${WRONG_TYPE}` },
    (folder) => {
      const at = (name) => join(folder, name);
      chmodSync(at('claim.yaml'), 0o640);
      symlinkSync('target.txt', at('link.yaml'));
      expect(kubefit(folder, ['fix'])).toMatchObject({
        status: 0,
        stdout: expect.stringContaining('Fixed 3 findings in 3 files.'),
      });
      expect(readFileSync(at('claim.yaml'), 'utf8')).toBe(MIGRATED_CLAIM);
      expect(statSync(at('claim.yaml')).mode & 0o777).toBe(0o640);
      expect(readFileSync(at('wide.yaml'))).toEqual(utf16(RIGHT_TYPE));
      expect(readFileSync(at('target.txt'), 'utf8')).toBe(`\ufeff${RIGHT_TYPE}`);
      expect(lstatSync(at('link.yaml')).isSymbolicLink()).toBe(true);
      expect(readdirSync(folder)).toHaveLength(4);
      expect(kubefit(folder, ['fix']).stdout).toBe('Nothing was fixed.\n');
    },
  );
});

test('--diff and - change no file', () =>
  inScratch({ 'claim.yaml': OLD_CLAIM }, (folder) => {
    expect(applyPatch(OLD_CLAIM, kubefit(folder, ['fix', '--diff']).stdout)).toBe(MIGRATED_CLAIM);
    expect(kubefit(folder, ['fix', '-'], OLD_CLAIM).stdout).toBe(MIGRATED_CLAIM);
    expect(kubefit(folder, ['fix', '-'], 'not: [yaml').stdout).toBe('not: [yaml');
    expect(readFileSync(join(folder, 'claim.yaml'), 'utf8')).toBe(OLD_CLAIM);
  }));

test('an unsafe fix waits for --unsafe, and is listed until then', () =>
  inScratch({ 'pod.yaml': POD.replace('image', 'imgae') }, (folder) => {
    expect(kubefit(folder, ['fix']).stdout).toMatch(
      /1 finding left for a person:\npod.yaml:11:7: .*\n {4}--unsafe would: Rename to image/,
    );
    kubefit(folder, ['fix', '--unsafe']);
    expect(readFileSync(join(folder, 'pod.yaml'), 'utf8')).toBe(POD);
  }));
