use crate::diagnostic::{Diagnostic, Result};
use itertools::Itertools;

/// How many rows are looked at to find the delimiter and the header.
pub(super) const SAMPLE_ROWS: usize = 50;

/// Options that whyjoin's reader obeys, or that make no difference to it.
const KNOWN_OPTIONS: &[&str] =
    &["path", "header", "sep", "delimiter", "quote", "escape", "comment", "nullvalue", "inferschema", "multiline"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub delimiter: u8,
    pub quote: u8,
    /// What comes before a quote inside a quoted cell: the quote itself, or a backslash as Spark writes.
    pub escape: u8,
    pub comment: Option<u8>,
    pub null_value: String,
    /// Whether it was typed with a space after each delimiter, which is then no part of a cell.
    pub is_spaced: bool,
    /// `None` if the scenario does not say.
    pub header: Option<bool>,
}

impl Dialect {
    pub fn of(text: &str, options: &[(String, String)]) -> Result<Self> {
        if let Some((key, _)) = options.iter().find(|(key, _)| !KNOWN_OPTIONS.contains(&key.as_str())) {
            return Err(Diagnostic::not_modelled(format!("the CSV option `{key}`")).suggesting(key, KNOWN_OPTIONS));
        }
        let option = |key: &str| options.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str());
        let character = |key: &str| match option(key).map(str::as_bytes) {
            None => Ok(None),
            Some(b"\\t") => Ok(Some(b'\t')),
            Some([byte]) => Ok(Some(*byte)),
            Some(_) => Err(Diagnostic::not_modelled(format!("a CSV `{key}` that is not one ASCII character"))),
        };
        let header = option("header").map(|value| value.to_lowercase().parse()).transpose();
        let quote = character("quote")?.unwrap_or(b'"');
        let mut dialect = Self {
            delimiter: b',',
            quote,
            escape: character("escape")?.unwrap_or(if escapes_with_backslash(text) { b'\\' } else { quote }),
            comment: character("comment")?,
            null_value: option("nullvalue").unwrap_or_default().to_owned(),
            is_spaced: false,
            header: header.map_err(|_| Diagnostic::new("The CSV option `header` takes 'true' or 'false'."))?,
        };
        dialect.delimiter = character("sep")?.or(character("delimiter")?).unwrap_or_else(|| dialect.sniff(text));
        let is_spaced =
            |first: &csv::StringRecord| first.len() > 1 && first.iter().skip(1).all(|cell| cell.starts_with(' '));
        dialect.is_spaced = dialect.sample(text).first().is_some_and(is_spaced);
        Ok(dialect)
    }

    /// The options with which Spark reads a file of this dialect.
    pub fn options(&self, text: &str) -> Vec<(&'static str, String)> {
        let mut options = vec![("header", "true".to_owned())];
        if self.delimiter != b',' {
            options.push(("sep", char::from(self.delimiter).to_string()));
        }
        if self.escape == self.quote && text.contains("\"\"") {
            options.push(("escape", char::from(self.escape).to_string()));
        }
        options
    }

    pub(super) fn reader<'a>(&self, text: &'a str) -> csv::Reader<&'a [u8]> {
        csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .trim(if self.is_spaced { csv::Trim::All } else { csv::Trim::None })
            .delimiter(self.delimiter)
            .quote(self.quote)
            .escape((self.escape != self.quote).then_some(self.escape))
            .comment(self.comment)
            .from_reader(text.as_bytes())
    }

    pub(super) fn sample(&self, text: &str) -> Vec<csv::StringRecord> {
        self.reader(text).into_records().map_while(|record| record.ok()).take(SAMPLE_ROWS).collect()
    }

    /// The delimiter under which the most rows have the same number of cells, more than one.
    fn sniff(&self, text: &str) -> u8 {
        let agreement = |delimiter: &u8| {
            let sample = Self { delimiter: *delimiter, ..self.clone() }.sample(text);
            let widths = sample.iter().map(csv::StringRecord::len).counts();
            let (rows, width) = widths.into_iter().map(|(width, rows)| (rows, width)).max()?;
            // A one-column file can hold a delimiter in most cells, but not in its header.
            let splits_header = sample.iter().take(sample.len().div_ceil(2)).any(|record| record.len() == width);
            (width > 1 && splits_header).then_some((rows, width))
        };
        // The last of equals wins, so the comma is last.
        [b'|', b'\t', b';', b','].into_iter().max_by_key(agreement).unwrap_or(b',')
    }
}

/// A backslash and a quote in the middle of a cell mean nothing in the doubled-quote style.
fn escapes_with_backslash(text: &str) -> bool {
    let mid_cell = |(at, _): (usize, &str)| text[at + 2..].starts_with(|c| !"\",;|\t\r\n".contains(c));
    text.contains('\\') && text.match_indices("\\\"").any(mid_cell)
}
