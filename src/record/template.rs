//! Reduces a message to its fixed words, so that repeats of one error group together.

use std::ops::Range;

use crate::text::shorten;

const MAX_TEMPLATE_BYTES: usize = 240;
/// Their values differ between lines that say the same thing.
const VARIABLE_KEYS: [&str; 8] =
    ["pod=", "podName=", "k8sPodName=", "container=", "containerName=", "ciliumEndpointName=", "name=", "namespace="];

/// The ranges of ids, addresses, numbers, times and the like.
pub fn variable_parts(message: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = message.as_bytes();
    let is_word = |byte: &u8| {
        byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_' | b'/' | b':' | b'@' | b'+' | b'%' | 0x80..)
    };
    let mut position = 0;
    std::iter::from_fn(move || {
        loop {
            let start = position + bytes[position..].iter().position(is_word)?;
            position = start + bytes[start..].iter().take_while(|byte| is_word(byte)).count();
            let word = message[start..position].trim_end_matches(['.', ':']);
            let follows_key = start > 0
                && bytes[start - 1] == b'='
                && VARIABLE_KEYS.iter().any(|key| message[..start].ends_with(key));
            if !word.is_empty() && (follows_key || is_variable(word)) {
                return Some(start..start + word.len());
            }
        }
    })
}

/// Names such as `x509`, `ext4` and `k8s.NodeController` have digits too.
fn is_variable(word: &str) -> bool {
    const NAMES: [&str; 11] =
        ["x509", "k8s", "ext4", "ipv4", "ipv6", "IPv4", "IPv6", "http2", "sha256", "dhcp4", "v1alpha1"];
    let has_digit = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
    has_digit(word)
        && !word
            .split_once('.')
            .map_or(NAMES.contains(&word), |(first, rest)| NAMES.contains(&first) && !has_digit(rest))
}

/// A long message keeps its opening and the end of its error chain.
pub fn template(message: &str) -> String {
    // Far more than is kept, so that the lengths of the variable parts do not move the final cuts.
    let message = shorten(message, 0, 8 * MAX_TEMPLATE_BYTES);
    let mut template = String::with_capacity(message.len());
    let mut done = 0;
    for part in variable_parts(&message) {
        template.extend([&message[done..part.start], "<*>"]);
        done = part.end;
    }
    template.push_str(&message[done..]);
    shorten(&template, 0, MAX_TEMPLATE_BYTES)
}

#[cfg(test)]
mod tests {
    use super::template;

    #[test]
    fn variable_parts_are_replaced_and_names_are_kept() {
        let message = r#"k8s.NodeController: dial 10.0.0.1:6443: x509: bad "web-5d9c" after 1.5µs pod=apps/web"#;
        assert_eq!(template(message), r#"k8s.NodeController: dial <*>: x509: bad "<*>" after <*> pod=<*>"#);
    }

    #[test]
    fn the_end_of_a_long_chain_tells_templates_apart() {
        for links in [20, 400] {
            let chain =
                |address: &str, end: &str| template(&format!("{}{end}", format!("dial {address}: ").repeat(links * 2)));
            assert!(chain("10.0.0.1", "connection refused").ends_with(": connection refused"));
            assert_ne!(chain("10.0.0.1", "connection refused"), chain("10.0.0.1", "i/o timeout"));
            assert_eq!(chain("10.0.0.1", "i/o timeout"), chain("192.168.100.200", "i/o timeout"));
        }
    }
}
