//! Marathi, and languages that have no rules of their own.

use serde_json::Value;

use crate::support::{Desk, prose, slice};

const WATER: &str = include_str!("../../examples/marathi/library/paani.txt");
const READING: &str = include_str!("../../examples/marathi/library/vachan.txt");
const ESSAY: &str = include_str!("../../examples/marathi/nibandh.txt");

fn compare(suspicious: &str, source: &str, flags: &[&str]) -> Value {
    let desk = Desk::new();
    desk.write("a.txt", suspicious);
    desk.write("b.txt", source);
    desk.json(&[&["compare", "a.txt", "b.txt"], flags].concat()).remove(0)
}

/// The text and kind of each passage.
fn passages(text: &str, report: &Value) -> Vec<(String, String)> {
    let passage = |found: &Value| {
        (slice(text, &found["offset"], &found["length"]), found["kind"].as_str().unwrap().into())
    };
    report["passages"].as_array().unwrap().iter().map(passage).collect()
}

#[test]
fn one_index_finds_reworded_marathi_copied_marathi_and_english() {
    let desk = Desk::new();
    let english = prose(1, 4);
    desk.write("library/water.txt", WATER);
    desk.write("library/reading.txt", READING);
    desk.write("library/english.txt", &english);
    let essay = format!("{ESSAY}\n{english}\n");
    desk.write("essay.txt", &essay);
    desk.run(&["ingest", "library"]);
    let paragraphs: Vec<&str> = essay.split("\n\n").map(str::trim).collect();
    let expected = [(2, "paraphrase"), (4, "verbatim"), (6, "verbatim")];
    assert_eq!(
        passages(&essay, &desk.json(&["query", "essay.txt"])[0]),
        expected.map(|(at, kind)| (paragraphs[at].to_owned(), kind.to_owned()))
    );
}

#[test]
fn every_method_finds_a_marathi_copy_and_spares_other_text() {
    for method in ["align", "fuzzy-2010", "fuzzy-rules", "naive-bayes", "overlap"] {
        let found = passages(ESSAY, &compare(ESSAY, READING, &["--method", method]));
        assert!(found.iter().any(|(text, _)| text.contains("शब्दसंग्रह")), "{method}");
        assert_eq!(compare(WATER, READING, &["--method", method])["similarity"], 0.0, "{method}");
    }
}

#[test]
fn another_keyboard_hides_nothing() {
    let source = "१९७२ च्या दुष्काळात शेतकऱ्यांनी बँकेच्या ऑफिसात जाऊन स्वतःचे प्रश्न मांडले, तेव्हा \
                  ॲडव्होकेट जोशी दऱ्याखोऱ्यांतील गावांचा दौरा करून परत आले होते.";
    let retyped = [
        ("१९७२", "1972"),
        ("ऱ्", "र्\u{200d}"),
        ("ँ", "ॅं"),
        ("ऑ", "आ\u{945}"),
        ("ॲ", "अ\u{200d}\u{945}"),
        ("श्न", "श्\u{200c}न"),
        ("ः", ":"),
    ]
    .iter()
    .fold(source.to_owned(), |text, (from, to)| text.replace(from, to));
    let report = compare(&retyped, source, &[]);
    assert_eq!(passages(&retyped, &report), [(retyped.clone(), "verbatim".to_owned())]);
    assert_eq!(report["passages"][0]["score"], 1.0);
    assert_eq!(report["warnings"], Value::Array(Vec::new()));
}

/// In each language, two unrelated texts that are rich in the same function words.
const OTHER_LANGUAGES: &[[&str; 2]] = &[
    [
        "Il y a dans le nord de la ville un marché qui est ouvert tous les jours et où l'on peut \
         acheter des fruits de la région, mais il ne se tient pas pendant les fêtes.",
        "Il y a dans le fond de la vallée un moulin qui est fermé depuis des années et où l'on \
         peut voir des outils de la ferme, mais il ne se visite pas pendant les pluies.",
    ],
    [
        "Es ist nicht so, dass die Kinder in der Schule mit dem Lehrer über das Wetter sprechen, \
         aber sie haben sich auch noch nie für die Wolken und den Regen interessiert.",
        "Es ist nicht so, dass die Preise in der Stadt mit dem Verkehr über das Ziel schießen, \
         aber sie haben sich auch noch nie um die Mieter und den Handel gekümmert.",
    ],
    [
        "Он не знал, что в этом городе уже давно нет ни одного театра, и поэтому он был очень \
         удивлён, когда ему об этом рассказали на вокзале.",
        "Он не думал, что в этом лесу уже совсем нет ни одного гриба, и поэтому он был очень \
         расстроен, когда ему об этом написали на почту.",
    ],
    [
        "यह भी कहा जाता है कि इस नदी के किनारे पर एक पुराना मंदिर था और उस में हर साल मेले के लिए \
         दूर से यात्री आते थे।",
        "यह भी माना जाता है कि इस दवा के असर पर एक नया शोध था और उस में हर मरीज़ जाँच के लिए \
         सुबह से अस्पताल जाते थे।",
    ],
    [
        "我们的学校在城市的北边，每天早上都有很多学生骑自行车来上课，他们是一群非常努力的年轻人。",
        "我们的工厂在河流的南边，每年秋天都有很多商人开大卡车来买米，他们是一些十分精明的生意人。",
    ],
    [
        "เมื่อวานนี้ฉันไปตลาดกับแม่เพื่อซื้อผักและผลไม้สำหรับทำอาหารเย็นให้กับครอบครัวของเราที่บ้าน",
        "รัฐบาลได้ประกาศนโยบายใหม่เพื่อช่วยเหลือเกษตรกรที่ได้รับผลกระทบจากน้ำท่วมให้กับจังหวัดของเรา",
    ],
];

#[test]
fn other_languages_have_their_copies_found_and_nothing_else() {
    for [one, other] in OTHER_LANGUAGES {
        let desk = Desk::new();
        desk.write("source.txt", format!("{}\n\n{one}\n", prose(1, 3)));
        desk.write("copy.txt", one);
        desk.write("honest.txt", other);
        desk.run(&["ingest", "source.txt"]);
        assert_eq!(desk.json(&["query", "copy.txt"])[0]["similarity"], 1.0, "{one}");
        assert_eq!(compare(other, one, &[])["similarity"], 0.0, "{other}");
    }
}
