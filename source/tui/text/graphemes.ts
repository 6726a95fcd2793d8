// A grapheme is what a reader takes for one character: a letter with its accents, a flag, a joined emoji.

let segmenter: Intl.Segmenter | undefined;

function graphemeAt(text: string, index: number): Intl.SegmentData | undefined {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text).containing(index);
}

export const firstGrapheme = (text: string) => graphemeAt(text, 0)?.segment ?? '';
export const lastGrapheme = (text: string) => graphemeAt(text, text.length - 1)?.segment ?? '';

/** Where the grapheme that holds this index begins. */
export const graphemeStart = (text: string, index: number) => graphemeAt(text, index)?.index ?? index;
