//! Importing synset tables into an index. Indexed terms never depend on them, so an import applies
//! at once to the documents already stored.

use jiff::Timestamp;

use super::Engine;
use crate::index::{Error, Finish, ImportedLexicon, LexiconCopy, LexiconFiles, Result};

impl Engine {
    /// Copies `files` into the index as one lexicon, in the place of any of the same name. The
    /// index is created if need be; malformed files are refused before anything changes.
    pub fn import_lexicon(&self, name: &str, files: LexiconFiles) -> Result<ImportedLexicon> {
        let copy = LexiconCopy::of(&files);
        let (lexicon, table) = copy.describe(name.to_owned(), Timestamp::now())?;
        self.create()?;
        let mut ledger = self.ledger("lexicon import")?;
        ledger.put_lexicon(lexicon.clone(), &copy, &table)?;
        ledger.finish(Finish::default())?;
        Ok(lexicon)
    }

    /// The imported lexicons, oldest first.
    pub fn lexicons(&self) -> Result<Vec<ImportedLexicon>> {
        Ok(self.snapshot()?.status().summary.lexicons.clone())
    }

    /// Removes an imported lexicon.
    pub fn remove_lexicon(&self, name: &str) -> Result<ImportedLexicon> {
        let mut ledger = self.ledger("lexicon remove")?;
        let removed = ledger.remove_lexicon(name);
        ledger.finish(Finish::default())?;
        removed.ok_or_else(|| {
            Error::Refused(format!(
                "no lexicon is named {name}; `cribcheck lexicon list` names them"
            ))
        })
    }
}
