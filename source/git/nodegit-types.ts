// The part of nodegit that we call. The package ships no types, and may not be installed.

type Oid = { tostrS(): string };
export type Tree = object;

type Commit = {
  sha(): string;
  summary(): string | null;
  author(): { name(): string };
  time(): number;
};

type Reference = { symbolicTarget(): string | null; isSymbolic(): boolean };

type Revwalk = {
  sorting(...orders: number[]): void;
  push(id: Oid): void;
  hide(id: Oid): void;
  getCommits(limit: number): Promise<Commit[]>;
};

/** A side that does not exist has the mode 0. */
export type DiffFile = { path(): string; mode(): number; id(): Oid; size(): number };

type Diff = {
  numDeltas(): number;
  getDelta(index: number): { status(): number; oldFile(): DiffFile; newFile(): DiffFile };
  findSimilar(options: { flags: number }): Promise<unknown>;
  getStats(): Promise<unknown>;
  toBuf(format: number): Promise<string>;
};

type DiffOptions = { flags: number; maxSize?: number; pathspec?: string[] };

export type NativeRepository = {
  createRevWalk(): Revwalk;
  getTree(id: Oid): Promise<Tree>;
  getBlob(id: Oid): Promise<{ rawsize(): number; content(): Buffer }>;
};

export type Nodegit = {
  Repository: { openBare(path: string): Promise<NativeRepository> };
  Oid: { fromString(id: string): Oid | Promise<Oid> };
  Reference: {
    list(repository: NativeRepository): Promise<string[]>;
    lookup(repository: NativeRepository, name: string): Promise<Reference>;
    nameToId(repository: NativeRepository, name: string): Promise<Oid>;
  };
  Graph: {
    aheadBehind(
      repository: NativeRepository,
      one: string,
      other: string,
    ): Promise<{ ahead: number; behind: number }>;
  };
  Merge: { base(repository: NativeRepository, one: string, other: string): Promise<Oid> };
  Revparse: { single(repository: NativeRepository, name: string): Promise<{ id(): Oid }> };
  Revwalk: { SORT: { TOPOLOGICAL: number; TIME: number } };
  Diff: {
    DELTA: { ADDED: number; DELETED: number };
    OPTION: { INCLUDE_TYPECHANGE: number; INDENT_HEURISTIC: number; DISABLE_PATHSPEC_MATCH: number };
    FIND: { RENAMES: number };
    FORMAT: { PATCH: number };
    treeToTree(repository: NativeRepository, from: Tree, to: Tree, options: DiffOptions): Promise<Diff>;
  };
  Error: { CODE: { ENOTFOUND: number; EINVALIDSPEC: number } };
};
