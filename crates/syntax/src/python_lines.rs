//! CPython's rules for logical lines and their indentation, which tree-sitter does not enforce.

const BYTE_ORDER_MARK: char = '\u{feff}';
const FORM_FEED: u8 = b'\x0c';
const TAB_COLUMNS: usize = 8;

/// Indentation measured in two ways. CPython demands that both tell the same story.
#[derive(Clone, Copy, Default, PartialEq)]
struct Depth {
    /// A tab reaches the next tab stop.
    columns: usize,
    /// A tab counts as one.
    characters: usize,
}

impl Depth {
    fn is_deeper_than(self, outer: Self) -> bool {
        self.columns > outer.columns && self.characters > outer.characters
    }
}

struct LogicalLine {
    depth: Depth,
    /// The offset after its indentation.
    start: usize,
    /// `None` for a line that is blank or only a comment.
    last_code_byte: Option<u8>,
    /// The offset of the next line.
    end: usize,
}

impl LogicalLine {
    fn read(bytes: &[u8], mut at: usize) -> Self {
        let depth = skip_indentation(bytes, &mut at);
        let start = at;
        let mut open_brackets = 0usize;
        let mut last_code_byte = None;
        while let Some(&byte) = bytes.get(at) {
            at += 1;
            match byte {
                b'\n' if open_brackets == 0 => break,
                b'#' => at = end_of_comment(bytes, at),
                b'\\' if bytes[at..].starts_with(b"\r\n") => at += 2,
                b'\\' => at += 1,
                b' ' | b'\t' | b'\r' | b'\n' => {}
                _ => {
                    last_code_byte = Some(byte);
                    match byte {
                        b'(' | b'[' | b'{' => open_brackets += 1,
                        b')' | b']' | b'}' => open_brackets = open_brackets.saturating_sub(1),
                        b'"' | b'\'' => at = end_of_string(bytes, at - 1),
                        _ => {}
                    }
                }
            }
        }
        Self {
            depth,
            start,
            last_code_byte,
            end: at,
        }
    }
}

/// The offset of each logical line's first token, or the line, from 1, that is wrongly indented.
pub fn logical_starts(source: &str) -> Result<Vec<usize>, usize> {
    let bytes = source.as_bytes();
    let mut open_blocks = vec![Depth::default()];
    let mut starts = Vec::new();
    let mut expects_block = false;
    let mut at = 0;
    if source.starts_with(BYTE_ORDER_MARK) {
        at = BYTE_ORDER_MARK.len_utf8();
    }
    while at < bytes.len() {
        let line = LogicalLine::read(bytes, at);
        at = line.end;
        let Some(last_code_byte) = line.last_code_byte else {
            continue;
        };
        let is_legal = if expects_block {
            open_block(&mut open_blocks, line.depth)
        } else {
            return_to_block(&mut open_blocks, line.depth)
        };
        if !is_legal {
            return Err(line_number(bytes, line.start));
        }
        starts.push(line.start);
        expects_block = last_code_byte == b':';
    }
    let last_line = source
        .strip_suffix('\n')
        .unwrap_or(source)
        .rsplit('\n')
        .next();
    let goes_on = last_line
        .is_some_and(|line| line.trim_end_matches('\r').ends_with('\\') && !line.contains('#'));
    if expects_block || goes_on {
        return Err(line_number(bytes, starts.last().copied().unwrap_or(0)));
    }
    Ok(starts)
}

fn line_number(bytes: &[u8], offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1
}

/// Says whether the new block is deeper than the one round it.
fn open_block(open_blocks: &mut Vec<Depth>, depth: Depth) -> bool {
    let is_deeper = open_blocks
        .last()
        .is_some_and(|&outer| depth.is_deeper_than(outer));
    open_blocks.push(depth);
    is_deeper
}

/// Closes the deeper blocks, and says whether one at just this depth is left.
fn return_to_block(open_blocks: &mut Vec<Depth>, depth: Depth) -> bool {
    while open_blocks
        .last()
        .is_some_and(|open| open.columns > depth.columns)
    {
        open_blocks.pop();
    }
    open_blocks.last() == Some(&depth)
}

fn skip_indentation(bytes: &[u8], at: &mut usize) -> Depth {
    let mut depth = Depth::default();
    loop {
        match bytes.get(*at) {
            Some(b' ') => {
                depth.columns += 1;
                depth.characters += 1;
            }
            Some(b'\t') => {
                depth.columns = (depth.columns + 1).next_multiple_of(TAB_COLUMNS);
                depth.characters += 1;
            }
            Some(&FORM_FEED) => depth = Depth::default(),
            _ => return depth,
        }
        *at += 1;
    }
}

fn end_of_comment(bytes: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

fn end_of_string(bytes: &[u8], start: usize) -> usize {
    let triple = [bytes[start]; 3];
    let quote = if bytes[start..].starts_with(&triple) {
        &triple[..]
    } else {
        &triple[..1]
    };
    let mut at = start + quote.len();
    while at < bytes.len() && !bytes[at..].starts_with(quote) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + quote.len()).min(bytes.len())
}
