use super::*;
use crate::lexicon::Lexicon;
use crate::lexicon::tests::are_synonyms;

const INDEX: &str = "\
गढी 01 01 0400 01 00000007
कोट 01 01 0400 02 00000007 00000009
वाडा 01 00 01 00000008
मोठा_वाडा 01 00 01 00000008
";

const LMF: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">
<LexicalResource><Lexicon id="x">
<LexicalEntry id="1"><Lemma writtenForm="Z&#228;hler" partOfSpeech="n"/><Form writtenForm="Zählern"/>
  <Sense id="1s" synset="x-1"/></LexicalEntry>
<LexicalEntry id="2"><Lemma writtenForm="Messuhr" partOfSpeech="n"/><Sense id="2s" synset="x-1"/></LexicalEntry>
<LexicalEntry id="3"><Lemma writtenForm="Wagen" partOfSpeech="n"/><Sense id="3s" synset="omw-de-02958343-n"/></LexicalEntry>
<Synset id="x-1"><SynsetRelation relType="hypernym" target="omw-de-02958343-n"/></Synset>
</Lexicon></LexicalResource>
"#;

fn lexicon(imports: &[&str]) -> Lexicon {
    let tables = imports.iter().map(|content| Import::parse(&[("f", content)]).unwrap().table);
    Lexicon::from_tables(Table::builtin().into_iter().chain(tables).collect())
}

fn relatedness(lexicon: &Lexicon, a: &str, b: &str) -> f32 {
    let [a, b] = [a, b].map(|word| lexicon.ancestry(&lexicon.synsets_of(word)));
    a.wu_palmer(&b)
}

#[test]
fn the_marathi_wordnet_and_its_hypernyms_meet_across_imports() {
    let import = Import::parse(&[("index_txt", INDEX)]).unwrap();
    assert_eq!((import.words, import.synsets, import.phrases), (3, 3, 1));
    assert!(are_synonyms(&lexicon(&[INDEX]), "गढीमध्ये", "कोटाचे"));
    assert_eq!(relatedness(&lexicon(&[INDEX]), "गढी", "वाड्यात"), 0.0);
    assert_eq!(relatedness(&lexicon(&[INDEX, "7\t5\n00000008\t5,6\n"]), "गढी", "वाड्यात"), 0.5);
}

#[test]
fn omw_words_join_princeton_synsets() {
    let lexicon =
        lexicon(&["# name\tmar\n02958343-n\tmar:lemma\tचारचाकी\n02958343-n\tmar:def\t0\tx\n"]);
    assert!(are_synonyms(&lexicon, "चारचाकीतून", "automobiles"));
    assert!(relatedness(&lexicon, "चारचाकी", "truck") > 0.9);
}

#[test]
fn lmf_gives_senses_forms_and_hypernyms() {
    let lexicon = lexicon(&[LMF]);
    assert!(are_synonyms(&lexicon, "zählern", "Messuhr"));
    assert!(are_synonyms(&lexicon, "Wagen", "car"));
    assert!(relatedness(&lexicon, "Messuhr", "car") > 0.9);
}

#[test]
fn groups_read_the_same_however_they_were_saved() {
    let table = |content: &str| Import::parse(&[("f", content)]).unwrap().table;
    for saved in [
        "\u{feff}[Noun],,\r\n\"Oil\",petrol,\r\n,,\r\ncat;moggy\r\n",
        "# mine\r[noun]\roil\tpetrol\rcat\tmoggy",
    ] {
        assert_eq!(table(saved), table("[noun]\noil, petrol\ncat, moggy\n"));
    }
}

#[test]
fn a_fault_is_named_by_its_line() {
    let cut_short = &LMF[..LMF.find("<Synset ").unwrap()];
    for (content, line, problem) in [
        (format!("गड 01 01 0400 02 00000007\n{INDEX}").as_bytes(), 1, "synsets do not match"),
        (format!("{INDEX}गड 09 00 01 00000007").as_bytes(), 5, "not a part of speech"),
        (b"1\t2\n\n3\tx\n", 3, "not a synset number"),
        (b"1\t2\n3\t99999999\n", 2, "not a synset number"),
        (b"02958343-n\tlemma\tcar\n02958343-q\tlemma\tcar", 2, "not a synset"),
        (b"oil, petrol\nbig large\n", 2, "two or more words"),
        (b"oil, petrol\n12, dozen\n", 2, "not a word"),
        (b"[nown]\n", 1, "not noun"),
        (b"oil, petrol\ncaf\xe9, bar\n", 2, "UTF-8"),
        (cut_short.as_bytes(), 8, "ends inside"),
        (LMF.replace(r#" synset="x-1""#, "").as_bytes(), 5, "Sense has no synset"),
        (LMF.replace("</Synset>", "</Sense>").as_bytes(), 8, "Synset"),
    ] {
        let message = Import::parse(&[("f", content)]).unwrap_err().to_string();
        assert!(message.starts_with(&format!("f, line {line}: ")), "{message}");
        assert!(message.contains(problem), "{message}");
    }
    assert!(matches!(Import::parse(&[("f", "# nothing\n")]), Err(ImportError::Empty)));
}

#[test]
fn the_packed_starter_table_is_its_list() {
    let list = include_str!("../../../data/marathi-synonyms.txt");
    let import = Import::parse(&[("starter", list)]).unwrap();
    assert!(Table::builtin().contains(&import.table), "run: cargo run --example pack_synonyms");
    assert!(import.synsets >= 600 && import.phrases == 0);
    assert!(are_synonyms(&Lexicon::builtin(), "जंगलांमध्ये", "अरण्यात"));
    assert!(are_synonyms(&Lexicon::builtin(), "पाहिलेल्या", "बघतात"));
}
