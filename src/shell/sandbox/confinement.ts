/** What one command may reach. All paths are absolute, exist, and lead through no link. */
export interface Confinement {
  /** Everything else is read-only. */
  readonly writable: readonly string[];
  /** Files and folders that cannot be read. */
  readonly hidden: readonly string[];
  /** These can be read even where they lie in something hidden. */
  readonly readable: readonly string[];
  /** On Linux, new files and folders may be made right in this one, and are gone when the command ends. */
  readonly forgetful?: string | undefined;
  readonly network: boolean;
  /** What the command leaves running goes on after it has ended. */
  readonly keepsBackground: boolean;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}
