//! Keeps users' text from acting on whatever shows it.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Whether a character moves the cursor, starts an escape sequence or reorders the text around it.
pub(crate) fn acts(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text on one line, with every character that would act spelled out: `\n`, `\u{1b}`.
pub fn visible(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if acts(c) { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out
}

/// The text in at most `width` columns, with an ellipsis where it was cut.
pub fn shortened(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_string();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(1);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(visible("a\x1b[2J\n\u{202e}б"), r"a\u{1b}[2J\n\u{202e}б");
    }

    #[test]
    fn wide_characters_count_twice() {
        assert_eq!(shortened("勝利勝利", 8), "勝利勝利");
        assert_eq!(shortened("勝利勝利", 6), "勝利…");
    }
}
