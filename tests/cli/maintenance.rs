//! Removing, rebuilding and exporting.

use std::fs;
use std::path::{Path, PathBuf};

use tantivy::directory::FileSlice;
use tantivy::directory::footer::Footer;
use tantivy::store::StoreReader;
use walkdir::WalkDir;

use crate::ingest::{INDEX, listed, sources_of};
use crate::support::{Desk, prose};

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// Whether any file of the index holds `text`, as it is or inside a store, live or deleted.
fn is_on_disk(desk: &Desk, text: &str) -> bool {
    let holds = |bytes: &[u8]| memchr::memmem::find(bytes, text.as_bytes()).is_some();
    files_in(&desk.path(INDEX)).iter().any(|path| {
        let bytes = fs::read(path).unwrap();
        if path.extension().is_none_or(|ending| ending != "store") {
            return holds(&bytes);
        }
        let (_, body) = Footer::extract_footer(FileSlice::from(bytes)).unwrap();
        let store = StoreReader::open(body, 1).unwrap();
        (0..).map_while(|doc| store.get_document_bytes(doc).ok()).any(|record| holds(&record))
    })
}

/// Two years of a class, in which `a.txt` was reused, with a lexicon and a file that failed.
pub fn two_years() -> Desk {
    let desk = Desk::new();
    desk.write("class/a.txt", prose(1, 5));
    desk.write("class/b.txt", prose(2, 100));
    desk.run(&["ingest", "class", "--meta", "year=2025"]);
    desk.write("class/a.txt", prose(3, 5));
    desk.write("class/c.txt", prose(4, 5));
    desk.write("class/empty.txt", "");
    desk.fail(&["ingest", "class", "--meta", "year=2026"]);
    desk.write("groups.txt", "oil, petrol\n");
    desk.run(&["lexicon", "import", "groups.txt"]);
    desk
}

#[test]
fn remove_leaves_no_revision_on_disk() {
    let desk = two_years();
    let traces = [prose(1, 1), prose(3, 1), "class/a.txt".to_owned()];
    assert!(traces.iter().all(|trace| is_on_disk(&desk, trace)));
    assert!(desk.run(&["remove", "--dry-run", "class/a.txt"]).starts_with("Would remove"));
    assert_eq!(listed(&desk), ["a.txt", "b.txt", "c.txt"]);

    fs::remove_dir_all(desk.path("class")).unwrap();
    desk.run(&["remove", "class/a.txt"]);
    assert!(!traces.iter().any(|trace| is_on_disk(&desk, trace)));
    assert_eq!(listed(&desk), ["b.txt", "c.txt"]);
    assert!(desk.fail(&["remove", "class/a.txt"]).contains("is not in the index"));
    desk.command(&["verify"]).assert().success().stderr("");
}

#[test]
fn a_deferred_removal_hides_at_once_and_a_rebuild_erases() {
    let desk = Desk::new();
    (1..=8).for_each(|seed| drop(desk.write(format!("class/{seed}.txt"), prose(seed, 5))));
    desk.run(&["ingest", "class"]);
    desk.run(&["remove", "--defer", "class/1.txt"]);
    assert!(sources_of(&desk, &prose(1, 5)).is_empty());
    assert!(is_on_disk(&desk, &prose(1, 1)));
    desk.run(&["rebuild"]);
    assert!(!is_on_disk(&desk, &prose(1, 1)));
}

#[test]
fn remove_names_the_ids_that_keep_the_same_text() {
    let desk = Desk::new();
    desk.write("a.txt", prose(1, 5));
    desk.write("twin.txt", prose(1, 5));
    desk.run(&["ingest", "a.txt", "twin.txt"]);
    let said = desk.run(&["remove", "a.txt"]);
    assert!(said.contains("still held by") && said.contains("twin.txt"), "{said}");
    assert_eq!(sources_of(&desk, &prose(1, 4)), ["twin.txt"]);
    desk.run(&["remove", "twin.txt"]);
    assert!(!is_on_disk(&desk, &prose(1, 1)));
}

#[test]
fn remove_selects_revisions_by_metadata_date_and_folder() {
    let desk = two_years();
    assert_eq!(desk.run(&["remove", "--ingested-before", "2001-01-01"]), "");
    assert!(desk.run(&["remove", "--meta", "year=2025"]).contains("a.txt (only revision 1)"));
    assert_eq!(listed(&desk), ["a.txt", "c.txt"]);
    assert!(sources_of(&desk, &prose(1, 5)).is_empty());
    assert_eq!(sources_of(&desk, &prose(3, 4)), ["a.txt"]);
    assert_eq!(desk.run(&["remove", "--under", "cla"]), "");
    desk.run(&["remove", "--under", "class", "--ingested-before", "9000-01-01"]);
    assert!(listed(&desk).is_empty());
    assert!(desk.fail(&["remove"]).contains("required"));
}

/// Everything that an index can be asked about itself.
fn contents(desk: &Desk, index: &str) -> [String; 3] {
    let listing = ["list", "--format", "json", "--index", index];
    let lexicons = desk.json(&["stats", "--index", index])[0]["lexicons"].to_string();
    [desk.run(&listing), desk.run(&[&listing[..], &["--problems"]].concat()), lexicons]
}

#[test]
fn a_rebuild_needs_only_the_index_and_deletes_only_its_own_files() {
    let desk = two_years();
    let before = contents(&desk, INDEX);
    fs::remove_dir_all(desk.path("class")).unwrap();
    let foreign = ["notes.txt", "generation-1/notes.txt", "generation-1/tantivy/notes.store"];
    let foreign = foreign.map(|name| desk.write(Path::new(INDEX).join(name), "mine"));

    desk.run(&["rebuild", "--to", "copy"]);
    desk.run(&["rebuild"]);
    assert_eq!(desk.json(&["stats"])[0]["generation"], 2);
    assert_eq!([contents(&desk, INDEX), contents(&desk, "copy")], [before.clone(), before]);
    assert_eq!(sources_of(&desk, &prose(1, 4)), ["a.txt"]);
    assert!(foreign.iter().all(|path| path.exists()));
    assert_eq!(files_in(&desk.path(INDEX).join("generation-1")).len(), 2);
    assert!(desk.fail(&["rebuild", "--to", "copy"]).contains("already"));
}

#[test]
fn an_export_restores_the_index_exactly() {
    let desk = two_years();
    assert!(
        desk.run(&["export", "backup"]).contains("3 documents, 4 revisions and 1 imported lexicon")
    );
    assert!(desk.fail(&["export", "class"]).contains("not empty"));
    assert!(desk.run(&["ingest", "backup", "--index", "restored"]).starts_with("3 added"));
    assert!(
        desk.run(&["ingest", "backup", "--index", "restored"]).starts_with("0 added, 3 unchanged")
    );
    assert_eq!(contents(&desk, "restored"), contents(&desk, INDEX));
    desk.run(&["export", "again", "--index", "restored"]);
    let bytes = |folder| {
        Vec::from_iter(files_in(&desk.path(folder)).iter().map(|path| fs::read(path).unwrap()))
    };
    assert_eq!(bytes("again"), bytes("backup"));

    let documents = fs::read_to_string(desk.path("backup/documents.jsonl")).unwrap();
    desk.write("backup/documents.jsonl", documents.split_once('\n').unwrap().1);
    assert!(desk.fail(&["ingest", "backup", "--index", "restored"]).contains("incomplete"));
}
