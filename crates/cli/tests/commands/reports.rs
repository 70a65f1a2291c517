//! `demo`, `schemes`, `bench` and `kat`.

use isokex::{Backend, Scheme};
use isokex_broken::schemes::{SIKE_P434, SIKE_P503};
use serde_json::Value;

use crate::{Shell, rsp, schemes, utf16};

#[test]
fn the_demo_exchanges_keys_and_marks_broken_schemes() {
    let sh = Shell::new();
    let tour = sh.ok("demo");
    assert!(tour.contains(&format!("Key agreement with {} (", Scheme::default())), "{tour}");
    assert!(tour.contains("sike-p434 (BROKEN"));
    assert_eq!(tour.matches("The keys match.").count(), 4);
    assert!(tour.contains("All 4 keys match"), "{tour}");
    let ring = sh.ok("demo -s SIDH-P747");
    assert!(ring.contains("sidh-p747 (BROKEN") && ring.contains("All 3 keys match"), "{ring}");
    let one = sh.ok("demo -s hrss");
    assert!(one.contains("1138 bytes") && !one.contains("sike"), "{one}");
}

#[test]
fn schemes_are_listed_alike_for_people_and_scripts() {
    let sh = Shell::new();
    let table = sh.ok("schemes");
    let list: Vec<Value> = serde_json::from_str(&sh.ok("schemes --json")).unwrap();
    assert_eq!(list.len(), schemes().count() + 1, "sidh-p747 has no keys");
    for (entry, row) in list.iter().zip(table.lines().skip(1)) {
        let stated = ["name", "status", "public_bytes"]
            .map(|field| entry[field].to_string().replace('"', ""));
        assert_eq!(row.split_whitespace().take(3).collect::<Vec<_>>(), stated);
    }
}

#[test]
fn bench_names_its_back_end_and_operations() {
    let report =
        Shell::new().ok("bench --json --backend portable -s sidh-p434 -s hrss -s sidh-p747");
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report["backend"], "portable");
    let rows = report["results"].as_array().unwrap().iter().map(|row| {
        let [best, median] = ["best_us", "median_us"].map(|field| row[field].as_f64().unwrap());
        assert!(0.0 < best && best <= median);
        format!("{} {} {}", row["scheme"], row["op"], row["batch"]).replace('"', "")
    });
    let sidh = "sidh-p434 keygen 1, sidh-p434 shared 1, sidh-p434 keygen 8, sidh-p434 shared 8";
    let hrss = "hrss keygen 1, hrss encap 1, hrss decap 1";
    assert_eq!(rows.collect::<Vec<_>>().join(", "), format!("{sidh}, {hrss}, sidh-p747 ring 1"));
}

#[test]
fn kat_runs_on_each_back_end_that_the_cpu_has() {
    let sh = Shell::new();
    sh.write("one.rsp", rsp::file(SIKE_P434, 1));
    for backend in Backend::ALL {
        let line = format!("kat one.rsp --backend {backend}");
        if backend.is_supported() {
            assert_eq!(
                sh.ok(&line),
                format!("one.rsp: 1 of 1 records match (sike-p434, {backend} back end)\n")
            );
        } else {
            sh.fails(&line, 1, "this CPU cannot run");
        }
    }
}

#[test]
fn kat_reads_files_however_they_were_saved() {
    let sh = Shell::new();
    let clean = rsp::file(SIKE_P503, 3);
    sh.write("file", &clean);
    let result = sh.ok("kat file");
    assert!(result.contains("3 of 3 records match (sike-p503"));
    for saved in [
        utf16(&clean),
        clean.to_lowercase().into(),
        clean.to_uppercase().replace('\n', "\r").into(),
        format!("My title\n{}", clean.replace("\n\n", "\n").replace('\n', " \r\n  ")).into(),
    ] {
        sh.write("file", saved);
        assert_eq!(sh.ok("kat file"), result);
    }
}

#[test]
fn kat_names_the_first_record_and_field_that_differ() {
    let sh = Shell::new();
    let clean = rsp::file(SIKE_P434, 3);
    let refuses = |text: &str, complaint: &str| {
        sh.write("file", text);
        sh.fails("kat file", 1, complaint);
    };
    for field in ["pk", "sk", "ct", "ss"] {
        let mut altered = clean.clone();
        for (start, label) in clean.match_indices(&format!("\n{field} = ")).skip(1) {
            let digit = start + label.len() + 4;
            altered
                .replace_range(digit..=digit, if &clean[digit..=digit] == "0" { "1" } else { "0" });
        }
        let difference = "differs from the computed value, first at byte 2";
        refuses(&altered, &format!("file: record 1 (line 10): field {field} {difference}"));
    }
    refuses(&clean[..clean.len() - 4], "record 2 (line 17): field ss differs");
    refuses(&clean[..clean.len() - 3], "line 22: record 2: field ss is not an even number");
    refuses(&clean[..clean.rfind("ss =").unwrap()], "record 2 (line 17): field ss is missing");
    refuses(&clean.replace("count = 1\n", ""), "field seed appears twice");
    refuses(&clean.replace("k = ", "k = 00"), "no SIKE here has a pk of 331 bytes");
    let other_curve = rsp::file(SIKE_P503, 1).replacen("\npk = 0", "\npk = 1", 1);
    refuses(&other_curve, "may be a file of SIKE's first round");
    refuses("# SIKEp434\n", "no records");
}
