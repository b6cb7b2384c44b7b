//! Dates as people write them in metadata.

use std::str::FromStr;

use jiff::civil::Date;

use super::{Metadata, PolicyError};

/// A day, a month or a year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// Its first day.
    pub first: Date,
    /// Its last day.
    pub last: Date,
}

impl Period {
    /// When a document was written, by its `date` or `year` field. Of a date in another order
    /// than ISO 8601's, only the year is certain.
    pub(super) fn of(metadata: &Metadata) -> Option<Self> {
        let written = super::submission::field(metadata, &["date", "year"])?;
        let mut numbers = written.split(|c: char| !c.is_ascii_digit());
        written.parse().ok().or_else(|| numbers.find(|number| number.len() == 4)?.parse().ok())
    }
}

impl From<Date> for Period {
    fn from(day: Date) -> Self {
        Self { first: day, last: day }
    }
}

impl FromStr for Period {
    type Err = PolicyError;

    fn from_str(written: &str) -> Result<Self, PolicyError> {
        let written = written.trim();
        let period = match written.len() {
            4 => format!("{written}-01-01").parse().map(|day: Date| (day, day.last_of_year())),
            7 => format!("{written}-01").parse().map(|day: Date| (day, day.last_of_month())),
            _ => written.get(..10).unwrap_or(written).parse().map(|day: Date| (day, day)),
        };
        let (first, last) = period.map_err(|_| PolicyError::Date(written.to_owned()))?;
        Ok(Self { first, last })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_partial_or_ambiguous_date_is_its_whole_period() {
        let period = |written: &str| {
            let period = Period::of(&[("Date".to_owned(), written.to_owned())].into())?;
            Some(format!("{} {}", period.first, period.last))
        };
        assert_eq!(period("2024-02").unwrap(), "2024-02-01 2024-02-29");
        assert_eq!(period("2024-02-03T10:00:00Z").unwrap(), "2024-02-03 2024-02-03");
        assert_eq!(period("03/04/2019").unwrap(), "2019-01-01 2019-12-31");
        assert_eq!(period("spring"), None);
    }
}
