//! CPython's rules for logical lines and their indentation, which tree-sitter does not enforce.

/// Indentation measured with tabs as eight columns and as one. CPython demands that both tell the same story.
type Depth = (usize, usize);

/// The offset of each logical line's first token, or the line, from 1, that is wrongly indented.
pub fn logical_starts(source: &str) -> Result<Vec<usize>, usize> {
    let bytes = source.as_bytes();
    let line_at = |offset: usize| memchr::memchr_iter(b'\n', &bytes[..offset]).count() + 1;
    let mut depths: Vec<Depth> = vec![(0, 0)];
    let mut starts = Vec::new();
    let mut expects_block = false;
    let mut at = if source.starts_with('\u{feff}') { 3 } else { 0 };
    while at < bytes.len() {
        let (depth, first) = indentation(bytes, at);
        let (last_token, next) = end_of_logical_line(bytes, first);
        if let Some(last_token) = last_token {
            if !enter(&mut depths, depth, expects_block) {
                return Err(line_at(first));
            }
            starts.push(first);
            expects_block = last_token == b':';
        }
        at = next;
    }
    if expects_block {
        Err(line_at(starts.last().copied().unwrap_or(0)))
    } else {
        Ok(starts)
    }
}

fn enter(depths: &mut Vec<Depth>, depth: Depth, expects_block: bool) -> bool {
    if expects_block {
        let deeper = depths
            .last()
            .is_some_and(|outer| depth.0 > outer.0 && depth.1 > outer.1);
        depths.push(depth);
        return deeper;
    }
    while depths.last().is_some_and(|open| open.0 > depth.0) {
        depths.pop();
    }
    depths.last() == Some(&depth)
}

fn indentation(bytes: &[u8], mut at: usize) -> (Depth, usize) {
    let mut depth = (0, 0);
    loop {
        depth = match bytes.get(at) {
            Some(b' ') => (depth.0 + 1, depth.1 + 1),
            Some(b'\t') => (depth.0 / 8 * 8 + 8, depth.1 + 1),
            Some(b'\x0c') => (0, 0),
            _ => return (depth, at),
        };
        at += 1;
    }
}

/// The line's last byte of code, if it has any, and the offset of the next line.
fn end_of_logical_line(bytes: &[u8], mut at: usize) -> (Option<u8>, usize) {
    let mut open_brackets = 0usize;
    let mut last_token = None;
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'\n' if open_brackets == 0 => break,
            b'#' => {
                at = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length)
            }
            b'\\' => {
                at += if bytes[at..].starts_with(b"\r\n") {
                    2
                } else {
                    1
                }
            }
            b' ' | b'\t' | b'\r' | b'\n' => {}
            _ => {
                last_token = Some(byte);
                match byte {
                    b'(' | b'[' | b'{' => open_brackets += 1,
                    b')' | b']' | b'}' => open_brackets = open_brackets.saturating_sub(1),
                    b'"' | b'\'' => at = end_of_string(bytes, at - 1),
                    _ => {}
                }
            }
        }
    }
    (last_token, at)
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
