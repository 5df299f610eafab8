//! `packtool analyze` from the outside.

use std::fs;

use serde_json::{Value, json};

use crate::tool::{Run, assert_quiet_on_a_closed_pipe, run, run_on};

pub fn analyze(options: &str, file: &str) -> Run {
    run_on("analyze", options, file)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((number(value) / expected - 1.0).abs() < tolerance, "{value} is not {expected}");
}

fn uniform_points() -> String {
    let mut random = fastrand::Rng::with_seed(3);
    let mut axis = || random.f64() * 1000.0 - 500.0;
    (0..3000)
        .fold("x,y,z\n".into(), |file, _| file + &format!("{},{},{}\n", axis(), axis(), axis()))
}

#[test]
fn uniform_points_err_as_theory_says() {
    let result = analyze("--min -500 --max 500 --bits 8,12,16 --json", &uniform_points()).json();
    for (index, (bits, saved)) in [(8, 75.0), (12, 62.5), (16, 50.0)].into_iter().enumerate() {
        let (row, step) = (&result["grid"][index], 1000.0 / f64::from((1 << bits) - 1));
        assert_eq!((&row["bits"], &row["saved_percent"]), (&json!(bits), &json!(saved)));
        assert_near(&row["resolution"], step, 1e-9);
        assert_near(&row["rmse"], step / 2.0, 0.02);
        assert_near(&row["mae"], step * 0.4803, 0.02);
        assert_near(&row["max_error"], step * 0.84, 0.04);
        let bcc = &result["lattices"][2 * index + 1];
        assert_eq!((&bcc["codec"], &bcc["bits"]), (&json!("bcc"), &json!(3 * bits)));
        assert!(number(&bcc["max_error"]) < 0.9 * number(&row["max_error"]));
    }
}

#[test]
fn errors_and_bandwidth_of_a_file_worked_by_hand() {
    let file = "tick,id,x,y\n0,1,0.3,0.4\n1,1,0.3,0.4\n0,2,7,7\n3,2,7,7\n";
    let result = analyze("--min 0 --max 255 --bits 8 --rate 100 --json", file).json();
    let row = &result["grid"][0];
    assert_near(&row["max_error"], 0.5, 1e-9);
    assert_near(&row["mae"], 0.25, 1e-9);
    assert_near(&row["rmse"], 0.125f64.sqrt(), 1e-9);
    // Four rows in four ticks; both deltas are "unchanged".
    assert_eq!(row["delta_bits"], 1.0);
    assert_near(&row["full_kbit_per_s"], 1.6, 1e-9);
    assert_near(&row["delta_kbit_per_s"], 0.1, 1e-9);
    assert_eq!(result["lattices"][0]["codec"], "hex");
}

#[test]
fn the_range_comes_from_the_data_with_a_margin() {
    let file = "x,y,z\n0,-3,1.76\n100,3,1.76\n";
    let result = analyze("--json", file).json();
    assert_eq!(result["range"], json!({"min": [-5.0, -3.5, 1.2], "max": [105.0, 3.5, 2.3]}));
    assert_eq!(
        analyze("--json --min -1,-4,0", file).json()["range"]["min"],
        json!([-1.0, -4.0, 0.0])
    );
    assert!(analyze("", file).text().contains("z never changes"));
}

#[test]
fn clamped_points_are_counted_and_suggestions_hold_them() {
    let run = analyze("--min -1 --max 1 --max-error 0.01 --json", "x,y\n0,0\n1,-1\n7,0\n");
    assert!(run.err.contains("warning: 1 of 3 points clamped"), "{}", run.err);
    let result = run.json();
    assert_eq!(result["clamped"], 1);
    assert_near(&result["grid"][6]["max_error"], 6.0, 1e-6);
    assert!(
        result["suggestions"]
            .as_array()
            .unwrap()
            .iter()
            .all(|row| number(&row["max_error"]) <= 0.01)
    );
}

#[test]
fn rotation_codecs_are_compared_in_degrees() {
    let result =
        run(&["analyze", "--demo", "--bits", "8", "--rotation-bits", "16,29", "--json"], "").json();
    let rows = result["rotations"].as_array().unwrap();
    let names: Vec<_> = rows
        .iter()
        .map(|row| format!("{} {}", row["codec"].as_str().unwrap(), row["bits"]))
        .collect();
    assert_eq!(
        names,
        ["axis_angle 16", "rotation 16", "smallest_three 29", "axis_angle 29", "rotation 29"]
    );
    for row in rows {
        let share = number(&row["max_error"]) / number(&row["error_bound"]);
        assert!((0.5..=1.0).contains(&share), "{row}");
    }
}

#[test]
fn odd_data_still_gets_a_report() {
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("report.html");
    for file in [
        "x,y,z\n0,0,0\n",
        "x,y\n5e6,1\n5e6,1\n",
        "x,y\n1e-20,0\n3e-20,1e-21\n",
        "x,y,z\n3e38,0,1\n-3e38,1,0\n",
        "id,x,y\n1,0,0\n2,1,1\n",
    ] {
        let run =
            run(&["analyze", "-", "--bits", "1,8,32", "--report", report.to_str().unwrap()], file);
        assert!(!run.text().contains("NaN") && !run.text().contains("inf"), "{}", run.out);
        assert!(fs::read_to_string(&report).unwrap().contains("reconstructed"));
    }
}

#[test]
fn bad_options_are_refused() {
    for (options, message) in [
        ("--min 5 --max 5", "--min must be below --max"),
        ("--min 1,2,3", "--min has 3 numbers, but the positions have 2 axes"),
        ("--max nan", "expected a finite number"),
        ("--bits 0", "from 1 to 32"),
        ("--bits 16-8", "from the smaller width"),
        ("--rate -1", "above zero"),
        ("--max-error 1e-30", "no codec keeps within 1e-30"),
        ("--max-angle 1", "needs rotations"),
        ("--columns speed=x", "\"speed\" is none of"),
        ("--report no/such/folder.html", "its folder does not exist"),
    ] {
        let run = analyze(options, "x,y\n1,2\n3,4\n");
        run.assert_fails_with(message);
        assert_eq!(run.out, "");
    }
    run(&["analyze", "missing.csv"], "").assert_fails_with("error: missing.csv: ");
}

#[test]
fn bad_rows_fail_or_are_counted() {
    let file = "x,y\n1,2\n3,\n5,6\n";
    analyze("", file).assert_fails_with(
        "standard input: line 3, column 2 (\"y\"): the cell is empty (--skip-bad-rows",
    );
    let run = analyze("--skip-bad-rows --json", file);
    assert_eq!((&run.json()["rows"], &run.json()["skipped_rows"]), (&json!(2), &json!(1)));
    assert!(run.err.contains("skipped 1 bad row"));
}

#[test]
fn the_report_is_self_contained_and_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("report.html");
    let file = "id,x (<b>\x1b[2J\u{9b}),y\n<script>,1,2\n<script>,3,4\n<script>,<img>,4\n";
    for format in ["--json", "--rate=60"] {
        let run = run(
            &["analyze", "-", "--skip-bad-rows", format, "--report", report.to_str().unwrap()],
            file,
        );
        let page = fs::read_to_string(&report).unwrap();
        assert_eq!(page.matches("<svg").count(), 4);
        assert!(page.contains("&lt;script&gt;") && page.contains("&lt;img&gt;"));
        for markup in ["<script", "<img", "<b>", "href=", " src="] {
            assert!(!page.contains(markup), "{markup}");
        }
        assert!(
            [&page, run.text(), &run.err].iter().all(|text| !text.contains(['\x1b', '\u{9b}']))
        );
    }
}

#[test]
fn a_failed_run_leaves_files_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept");
    let name = path.to_str().unwrap();
    fs::write(&path, "x,y\n1,2\n").unwrap();
    run(&["analyze", "-", "--report", name], "x,y\n1,oops\n").assert_fails_with("oops");
    run(&["analyze", name, "--report", name], "").assert_fails_with("it is the input");
    assert_eq!(fs::read_to_string(&path).unwrap(), "x,y\n1,2\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_is_quiet() {
    assert_quiet_on_a_closed_pipe(&["analyze", "--demo", "--bits", "8"]);
    assert_quiet_on_a_closed_pipe(&["analyze", "--demo", "--bits", "8", "--json"]);
}

#[test]
fn rates_follow_the_files_times_unless_one_is_given() {
    let rows: String = (0..100).map(|i| format!("{},{i},0\n", f64::from(i) / 100.0)).collect();
    let analysis = |options, header| {
        crate::tool::run_on("analyze", options, format!("{header},x,y\n{rows}")).json()
    };
    let rate = |options, header| analysis(options, header)["grid"][0]["full_kbit_per_s"].as_f64();
    let rates = [rate("--json", "time"), rate("--json --rate 50", "time"), rate("--json", "speed")];
    assert_eq!(rates, [1.6, 0.8, 0.96].map(Some));
}

#[cfg(unix)]
#[test]
fn an_output_goes_through_a_dangling_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    std::os::unix::fs::symlink("target.json", &link).unwrap();
    crate::tool::run(&["codebook", "4", "--format", "json", "-o", link.to_str().unwrap()], "")
        .text();
    assert!(link.is_symlink());
    assert!(fs::read_to_string(folder.path().join("target.json")).unwrap().contains("entries"));
}
