/** CSI drivers and provisioners whose volumes never have idmapped mounts. docs/drivers.md gives the source for each. */
const FILE_SYSTEMS: readonly (readonly [driver: RegExp, fileSystem: string])[] = [
  [/^(nfs\.csi\.k8s\.io|efs\.csi\.aws\.com|filestore\.csi\.storage\.gke\.io)$/, 'NFS'],
  [/nfs-(subdir-external-|client-|server-)provisioner$/, 'NFS'],
  [/^smb\.csi\.k8s\.io$/, 'SMB'],
  // A FUSE file system has them only if its server asks for them, and these do not.
  [/^s3\.csi\.aws\.com$/, 'Mountpoint for Amazon S3'],
  [/^gcsfuse\.csi\.storage\.gke\.io$/, 'Cloud Storage FUSE'],
];

export function fileSystemWithoutIdmap(driver: string): string | undefined {
  return FILE_SYSTEMS.find(([pattern]) => pattern.test(driver))?.[1];
}
