//! Finds the strings in Go source that a program may print.

/// Functions that look for their argument, and never print it.
const SEARCHES: [&str; 14] = [
    "Contains",
    "HasPrefix",
    "HasSuffix",
    "EqualFold",
    "Index",
    "TrimPrefix",
    "TrimSuffix",
    "Cut",
    "CutPrefix",
    "CutSuffix",
    "Split",
    "ReplaceAll",
    "Compile",
    "MustCompile",
];
/// Functions that print their further arguments after the first, without a verb.
const JOINERS: [&str; 6] = ["Print", "Println", "Fatal", "Fatalln", "Sprint", "Fprintln"];

#[derive(Debug, PartialEq)]
pub struct Literal {
    pub line: usize,
    /// Unescaped and joined. `%v` stands for a value that is added before or after it.
    pub text: String,
}

pub fn literals(code: &str) -> Vec<Literal> {
    let mut found: Vec<Literal> = Vec::new();
    let (mut at, mut line, mut counted) = (0, 1, 0);
    let mut previous_end = None;
    while let Some(start) =
        code.as_bytes()[at..].iter().position(|byte| b"\"`'/".contains(byte)).map(|found| at + found)
    {
        let rest = &code[start..];
        at = start + token_length(rest);
        if !rest.starts_with(['"', '`']) {
            continue;
        }
        let (before, after) = (code[..start].trim_end(), code[at..].trim_start());
        let callee = callee(before);
        let is_compared = ["==", "!=", "case"].iter().any(|sign| before.ends_with(sign)) || SEARCHES.contains(&callee);
        let continues = previous_end.take().is_some_and(|end| code[end..start].trim() == "+");
        if is_compared {
            continue;
        }
        previous_end = Some(at);
        let inside = code.get(start + 1..at - 1).unwrap_or_default();
        let mut text = if rest.starts_with('"') { unescape(inside) } else { inside.into() };
        if after.strip_prefix('+').is_some_and(|next| !next.trim_start().starts_with(['"', '`'])) {
            text += "%v";
        } else if JOINERS.contains(&callee) && after.starts_with(',') {
            text += " %v";
        }
        match found.last_mut().filter(|_| continues) {
            Some(first) => first.text += &text,
            None => {
                line += memchr::memchr_iter(b'\n', &code.as_bytes()[counted..start]).count();
                counted = start;
                found.push(Literal { line, text: if before.ends_with('+') { format!("%v{text}") } else { text } });
            }
        }
    }
    found
}

/// Of the comment, string, rune or slash that `code` starts with.
fn token_length(code: &str) -> usize {
    let until = |from: usize, end: &str| code[from..].find(end).map_or(code.len(), |at| from + at + end.len());
    match code.as_bytes() {
        [b'/', b'/', ..] => until(2, "\n"),
        [b'/', b'*', ..] => until(2, "*/"),
        [b'`', ..] => until(1, "`"),
        [quote @ (b'"' | b'\''), rest @ ..] => {
            let mut is_escaped = false;
            let closes = |byte: &u8| {
                let closes = *byte == b'\n' || (byte == quote && !is_escaped);
                is_escaped = *byte == b'\\' && !is_escaped;
                closes
            };
            rest.iter().position(closes).map_or(code.len(), |at| at + 2)
        }
        _ => 1,
    }
}

/// The name of the innermost call that is open at the end of `code`, if it opened nearby.
fn callee(code: &str) -> &str {
    const REACH: usize = 200;
    let mut depth = 0;
    let opens = |(_, byte): &(usize, u8)| {
        depth += i32::from(*byte == b')') - i32::from(*byte == b'(');
        depth < 0
    };
    let statement = code.bytes().enumerate().rev().take(REACH).take_while(|(_, byte)| !b"{}".contains(byte));
    let name = statement.into_iter().find(opens).map_or("", |(at, _)| &code[..at]);
    name.rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default()
}

fn unescape(text: &str) -> String {
    let mut chars = text.chars();
    let next = || match chars.next()? {
        '\\' => chars.next().map(|escaped| if "ntr".contains(escaped) { ' ' } else { escaped }),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_can_be_printed_is_found() {
        let code = r#"// "a comment"
            /* "another" */ x := '"' / 2
            return fmt.Errorf("no \"%s\" " +
                `in\here`, name)
            if strings.Contains(err.Error(), "sought") || s == "compared" { log.Println("gone:", err) }
            errors.New(name + " is " + state)"#;
        let found: Vec<_> = literals(code).into_iter().map(|found| format!("{} {}", found.line, found.text)).collect();
        assert_eq!(found, [r#"3 no "%s" in\here"#, "5 gone: %v", "6 %v is %v"]);
    }

    #[test]
    fn code_may_end_anywhere() {
        let code = "a(\"é\\\"é\" + `é` /* é */ 'é' // é\n\"é";
        let counts: Vec<_> = code.char_indices().map(|(end, _)| literals(&code[..end]).len()).collect();
        assert!(counts.is_sorted() && counts.last() == Some(&2));
    }
}
