//! `cohort`: ranking, symmetry, grouping and crowds.

use serde_json::{Value, json};

use crate::support::{Desk, prose};

fn names(pair: &Value) -> [&str; 2] {
    ["document", "source"].map(|side| pair[side].as_str().unwrap().rsplit('/').next().unwrap())
}

#[test]
fn pairs_are_ranked_and_do_not_depend_on_order_or_names() {
    let desk = Desk::new();
    desk.write("long.txt", format!("{} {}", prose(1, 4), prose(2, 12)));
    desk.write("short.txt", format!("{} {}", prose(3, 4), prose(1, 4)));
    desk.write("twin.txt", prose(4, 5));
    desk.write("twin-2.txt", prose(4, 5));
    desk.write("own.txt", prose(5, 9));
    let mut files = ["long.txt", "short.txt", "twin.txt", "twin-2.txt", "own.txt"];
    let pairs = desk.json(&[&["cohort"], &files[..]].concat());
    let ranked: Vec<_> =
        pairs.iter().map(|p| json!([names(p), p["similarity"], p["source_similarity"]])).collect();
    let expected =
        json!([[["twin-2.txt", "twin.txt"], 1.0, 1.0], [["short.txt", "long.txt"], 0.5, 0.25]]);
    assert_eq!(json!(ranked), expected);

    files.reverse();
    assert_eq!(desk.json(&[&["cohort"], &files[..]].concat()), pairs);
    std::fs::rename(desk.path("short.txt"), desk.path("a.txt")).unwrap();
    let renamed = &desk.json(&["cohort", "long.txt", "a.txt"])[0];
    assert_eq!(renamed["passages"][0]["offset"], pairs[1]["passages"][0]["offset"]);
    assert!(desk.fail(&["cohort", "own.txt"]).contains("needs two"));
}

#[test]
fn a_text_that_was_condensed_is_not_taken_for_a_full_copy() {
    let desk = Desk::new();
    let long = prose(1, 30);
    desk.write("long.txt", &long);
    desk.write("short.txt", long.split_inclusive(". ").step_by(4).collect::<String>());
    let pair = &desk.json(&["cohort", "long.txt", "short.txt"])[0];
    assert_eq!(names(pair), ["short.txt", "long.txt"]);
    assert!(pair["source_similarity"].as_f64() < Some(0.3), "{pair}");
}

#[test]
fn ten_who_share_an_answer_rank_above_a_declaration_that_all_share() {
    let desk = Desk::new();
    for student in 0..20 {
        let answer = if student < 10 { prose(2, 4) } else { prose(100 + student, 4) };
        desk.write(
            format!("class/{student:02}.txt"),
            [prose(1, 2), prose(200 + student, 9), answer].join("\n\n"),
        );
    }
    let pairs = desk.json(&["cohort", "class"]);
    assert_eq!(pairs.len(), 190);
    assert!(pairs[..45].iter().all(|pair| names(pair).iter().all(|name| name.starts_with('0'))));
    assert_eq!(pairs[45]["similarity_without"], json!({"common": 0.0}));
    assert!(desk.run(&["cohort", "class"]).contains("Groups\n  10 submissions"));

    desk.write("class/sheet.txt", prose(1, 2));
    assert_eq!(desk.json(&["cohort", "class", "--template", "class/sheet.txt"]).len(), 45);
}

#[test]
fn text_that_a_crowd_holds_links_each_member_once() {
    let desk = Desk::new();
    for student in 0..70 {
        desk.write(
            format!("class/{student}.txt"),
            format!("{}\n\n{}", prose(1, 2), prose(10 + student % 69, 3)),
        );
    }
    let pairs = desk.json(&["cohort", "class"]);
    assert_eq!((pairs.len(), names(&pairs[0])), (69, ["0.txt", "69.txt"]));
    assert!(desk.run(&["cohort", "class"]).contains("More than 60 submissions"));
}

#[test]
fn a_folder_or_a_name_pattern_makes_one_submission() {
    let desk = Desk::new();
    desk.write("class/asha/asha_draft.txt", prose(1, 5));
    desk.write("class/asha/final/asha_final.txt", format!("{}\n{}", prose(1, 5), prose(2, 3)));
    desk.write("class/ravi/ravi_essay.txt", format!("{} {}", prose(3, 3), prose(2, 3)));
    let commands = [
        &["class", "--group-by", "folder"][..],
        &["class/asha", "class/ravi", "--group-by", "folder"],
        &["class", "--group-by", "^([a-z]+)_"],
    ];
    for command in commands {
        let [pair] = &desk.json(&[&["cohort"], command].concat())[..] else {
            panic!("{command:?}")
        };
        assert_eq!(names(pair), ["ravi", "asha"]);
        let file = json!({"id": desk.path("class/asha/final/asha_final.txt"), "offset": prose(1, 5).len() + 1});
        assert_eq!(
            json!([pair["passages"][0]["source_file"], pair["passages"][0]["source_line"]]),
            json!([file, 2])
        );
    }
}

#[test]
fn an_index_adds_earlier_years_but_not_the_members_again() {
    let desk = Desk::new();
    desk.write("class/a.txt", prose(1, 5));
    desk.run(&["ingest", "class"]);
    desk.write("class/a.txt", prose(2, 5));
    desk.write("class/b.txt", format!("{} {}", prose(1, 5), prose(2, 5)));
    desk.run(&["ingest", "class"]);
    let [pair, indexed] = &desk.json(&["cohort", "class", "--index", "cribcheck-index"])[..] else {
        panic!()
    };
    assert_eq!(names(pair), ["a.txt", "b.txt"]);
    assert_eq!(json!([indexed["similarity"], indexed["passages"][0]["revision"]]), json!([0.5, 1]));
}
