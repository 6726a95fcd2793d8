// The part of nodegit that we call. The package ships no types, and may not be installed.

type Oid = { tostrS(): string };
type Tree = object;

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

type Diff = {
  numDeltas(): number;
  getDelta(index: number): { status(): number; newFile(): { path(): string } };
};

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
    OPTION: { INCLUDE_TYPECHANGE: number };
    treeToTree(repository: NativeRepository, from: Tree, to: Tree, options: { flags: number }): Promise<Diff>;
  };
  Error: { CODE: { ENOTFOUND: number; EINVALIDSPEC: number } };
};
