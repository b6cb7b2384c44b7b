//! `--semantic`, with a toy model in which a word and its translation have the same vector.
//! `.ci/checks/semantic` tests the real one.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::support::{Desk, prose, slice};

const WIDTH: usize = 96;
const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// Three sentences in two languages, word for word.
const ENGLISH: &str = "Farmer sugarcane mango wheat rice onion. Tiger elephant snake monkey leopard \
                       cow. Temple fort ocean mountain forest cloud.";
const MARATHI: &str =
    "शेतकरी ऊस आंबा गहू तांदूळ कांदा. वाघ हत्ती साप माकड बिबट्या गाय. मंदिर किल्ला समुद्र डोंगर जंगल ढग.";

/// The same words, dealt into other sentences.
const SAME_TOPIC: &str =
    "शेतकरी वाघ मंदिर ऊस हत्ती किल्ला. आंबा साप समुद्र गहू माकड डोंगर. तांदूळ बिबट्या जंगल कांदा गाय ढग.";

const OWN_WORDS: &str = "मी काल संध्याकाळी माझ्या मित्राबरोबर नवीन चित्रपट पाहायला गेलो होतो.";

fn write_model(desk: &Desk, folder: &str, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let marks = ["<s>", "</s>", "<unk>"].map(String::from);
    let (mut pieces, mut table) = (Vec::from(marks), vec![0.0; 3 * WIDTH]);
    for (english, marathi) in ENGLISH.to_lowercase().split(' ').zip(MARATHI.split(' ')) {
        pieces.extend([english, marathi].map(|word| format!("▁{}", word.trim_end_matches('.'))));
        table.extend(Vec::from_iter((0..WIDTH).map(|_| random.f32() - 0.5)).repeat(2));
    }
    let others = format!("{OWN_WORDS} {} {}", prose(1, 4), prose(2, 4)).replace('.', "");
    for word in BTreeSet::from_iter(others.split(' ')) {
        pieces.push(format!("▁{word}"));
        table.extend((0..WIDTH).map(|_| random.f32() - 0.5));
    }
    let tensors = [
        ("word_embeddings.weight", vec![pieces.len(), WIDTH], table),
        ("position_embeddings.weight", vec![128, WIDTH], vec![0.0; 128 * WIDTH]),
        ("token_type_embeddings.weight", vec![1, WIDTH], vec![0.0; WIDTH]),
        ("LayerNorm.weight", vec![WIDTH], vec![1.0; WIDTH]),
        ("LayerNorm.bias", vec![WIDTH], vec![0.0; WIDTH]),
    ];
    let (mut header, mut data) = (json!({}), Vec::new());
    for (name, shape, values) in tensors {
        let start = data.len();
        data.extend(values.into_iter().flat_map(f32::to_le_bytes));
        header[format!("embeddings.{name}")] =
            json!({"dtype": "F32", "shape": shape, "data_offsets": [start, data.len()]});
    }
    let header = format!("{:1024}", header.to_string());
    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "intermediate_size": 1,
        "layer_norm_eps": 1e-12, "max_position_embeddings": 128, "num_attention_heads": 1,
        "num_hidden_layers": 0, "type_vocab_size": 1, "vocab_size": pieces.len(),
    });
    let vocab: Vec<_> = pieces.iter().map(|piece| json!([piece, -1.0])).collect();
    let contents = [
        config.to_string().into_bytes(),
        json!({"model": {"unk_id": 2, "vocab": vocab}}).to_string().into_bytes(),
        [&1024u64.to_le_bytes(), header.as_bytes(), &data].concat(),
    ];
    for (name, content) in FILES.into_iter().zip(contents) {
        desk.write(format!("{folder}/{name}"), content);
    }
}

fn source() -> String {
    format!("{} {ENGLISH} {}", prose(1, 4), prose(2, 4))
}

fn essay() -> String {
    format!("{OWN_WORDS} {MARATHI} {OWN_WORDS}")
}

fn furnished() -> Desk {
    let desk = Desk::new();
    write_model(&desk, "model", 1);
    desk.write("source.txt", source());
    desk.write("essay.txt", essay());
    desk
}

fn semantic<'a>(args: &[&'a str]) -> Vec<&'a str> {
    [args, &["--semantic", "--semantic-model", "model"]].concat()
}

/// Both sides of a report's only passage, which must be a translation.
fn translation(report: &Value, document: &str, source: &str) -> [String; 2] {
    let [passage] = &report["passages"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(passage["kind"], "translation");
    [
        slice(document, &passage["offset"], &passage["length"]),
        slice(source, &passage["source_offset"], &passage["source_length"]),
    ]
}

#[test]
fn compare_finds_a_translation_either_way_but_not_a_shared_topic() {
    let desk = furnished();
    desk.write("topic.txt", SAME_TOPIC);
    desk.write("pairs", "essay.txt source.txt\nsource.txt essay.txt\ntopic.txt source.txt");
    let reports = desk.json(&semantic(&["compare", "--pairs", "pairs"]));
    assert_eq!(translation(&reports[0], &essay(), &source()), [MARATHI, ENGLISH]);
    assert_eq!(translation(&reports[1], &source(), &essay()), [ENGLISH, MARATHI]);
    assert_eq!(reports[2]["passages"], json!([]));
}

#[test]
fn a_cohort_pairs_a_translation_with_its_original() {
    let desk = furnished();
    desk.write("other.txt", prose(3, 5));
    let reports = desk.json(&semantic(&["cohort", "essay.txt", "source.txt", "other.txt"]));
    assert_eq!(reports.len(), 1);
    assert_eq!(translation(&reports[0], &essay(), &source()), [MARATHI, ENGLISH]);
}

#[test]
fn an_index_gains_its_model_by_a_rebuild_and_keeps_it() {
    let desk = furnished();
    desk.run(&["ingest", "source.txt"]);
    let warnings = |file| desk.json(&["query", file])[0]["warnings"].to_string();
    assert!(warnings("essay.txt").contains("translations were not checked"));
    desk.write("english.txt", prose(3, 5));
    assert_eq!(warnings("english.txt"), "[]");
    for command in ["query", "ingest"] {
        assert!(desk.fail(&semantic(&[command, "essay.txt"])).contains("rebuild --semantic"));
    }

    desk.run(&semantic(&["rebuild"]));
    desk.run(&["ingest", "english.txt"]);
    desk.run(&["rebuild"]);
    desk.run(&["verify"]);
    desk.run(&["export", "backup"]);
    desk.run(&["ingest", "backup", "--index", "restored"]);
    let report = &desk.json(&semantic(&["query", "essay.txt", "--index", "restored"]))[0];
    assert_eq!(translation(report, &essay(), &source()), [MARATHI, ENGLISH]);
    assert_eq!(report["warnings"], json!([]));
}

#[test]
fn an_index_refuses_another_model_but_not_a_copy_of_its_own() {
    let desk = furnished();
    write_model(&desk, "copy", 1);
    write_model(&desk, "other", 2);
    desk.run(&semantic(&["ingest", "source.txt"]));
    desk.run(&["ingest", "essay.txt", "--semantic", "--semantic-model", "copy"]);
    for command in ["query", "ingest"] {
        let error = desk.fail(&[command, "essay.txt", "--semantic", "--semantic-model", "other"]);
        assert!(
            error.contains("is for the model model (") && error.contains("not other"),
            "{error}"
        );
    }
}

#[test]
fn a_damaged_model_is_named_and_is_never_opened_without_the_flag() {
    for file in FILES {
        let desk = furnished();
        let whole = fs::read(desk.path("model").join(file)).unwrap();
        desk.write(format!("model/{file}"), &whole[..whole.len() / 2]);
        assert!(
            desk.fail(&semantic(&["ingest", "source.txt"])).contains(&format!("{file} is damaged"))
        );
        assert!(!desk.path("cribcheck-index").exists());
        desk.run(&["ingest", "source.txt", "--semantic-model", "model"]);
    }
}

#[test]
fn a_model_is_downloaded_once_and_a_broken_download_is_done_again() {
    let desk = furnished();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let folder = desk.path("model");
    let hub = thread::spawn(move || {
        for (number, stream) in listener.incoming().take(4).enumerate() {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let file = request[0].strip_prefix("GET /owner/toy/resolve/main/").unwrap();
            let body = fs::read(folder.join(file.trim_end_matches(" HTTP/1.1"))).unwrap();
            let head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length";
            write!(stream, "{head}: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body[..if number == 2 { 100 } else { body.len() }]).unwrap();
        }
    });
    let ingest = |is_offline: bool| {
        let args = ["ingest", "source.txt", "--semantic", "--semantic-model", "owner/toy"];
        let mut command = desk.command(&args);
        command.env_clear().env("XDG_CACHE_HOME", desk.path("cache")).env("HF_ENDPOINT", &address);
        command.env("HF_HUB_OFFLINE", if is_offline { "1" } else { "0" }).assert()
    };
    for is_offline in [true, false] {
        let message = predicates::str::contains("cannot download the model owner/toy");
        ingest(is_offline).code(2).stderr(message);
    }
    ingest(false).success();
    hub.join().unwrap();
    ingest(true).success();
}
