//! The gradebook, the JSON and the pages.

use serde_json::json;

use super::*;

#[test]
fn the_gradebook_is_marked_as_utf8_and_holds_no_formula() {
    let desk = desk_with_sum();
    hand_in(&desk, &[("=1+1_7_assignsubmission_file/sum", RIGHT)]);
    hand_in(&desk, &[("O'Neil, \"Zoe\u{308}\"_8_assignsubmission_file/sum", WRONG)]);
    grade(&desk, "marks", &[]).success();
    let expected = "\u{feff}contestant,sum,total,id,late,sum verdict,notes,feedback\r\n\
        '=1+1,100,100,7,,AC,,feedback/1-1-7.html\r\n\
        \"O'Neil, \"\"Zoë\"\"\",0,0,8,,WA,,feedback/O-Neil-Zoë-8.html\r\n";
    assert_eq!(read(&desk, "marks/gradebook.csv"), expected);
    assert_eq!(results(&desk, "marks")["contestants"][0]["name"], "=1+1");
}

#[test]
fn json_on_stdout_is_the_results_file() {
    let desk = desk_with_sum();
    hand_in(&desk, &[("smithann_LATE_12_345_sum", MOSTLY_RIGHT)]);
    grade(&desk, "marks", &["--format", "json"])
        .success()
        .stdout(read(&desk, "marks/results.json"));
    let results = results(&desk, "marks");
    let ann = &results["contestants"][0];
    let facts = json!([results["schema"], ann["name"], ann["id"], ann["late"], ann["total"]]);
    assert_eq!(facts, json!([1, "smithann", "12", true, 75.0]));
    assert_eq!(ann["results"]["sum"]["cases"][4]["mismatch"]["expected"], "737000");
}

#[test]
fn sources_that_differ_only_in_white_space_are_pointed_out() {
    let desk = desk_with_sum();
    let (source, spaced) =
        ("int main(){return 0;}", "\u{feff}int main ( )\r\n{\r\n\treturn 0;\r\n}\r\n");
    hand_in(&desk, &[("alice.c", source), ("bob.c", spaced), ("carol.c", "int main(){}")]);
    hand_in(&desk, &[("dave.c", ""), ("erin.c", "")]);
    grade(&desk, "marks", &[]).success();
    let identical = json!([{"problem": "sum", "contestants": ["alice", "bob"]}]);
    assert_eq!(results(&desk, "marks")["identical"], identical);
    assert!(read(&desk, "marks/index.html").contains("Identical but for white space"));
}

#[test]
fn the_pages_show_the_explanation_and_its_board() {
    let desk = Desk::new();
    let clash = "#!/bin/sh\nprintf '1 2 3 4\\n3 1 4 2\\n2\\n'\n";
    hand_in(&desk, &[("alice_queens", clash)]);
    let mut command = desk.judge(&["grade", "class", "-pqueens", "--case=small-04", "--out=marks"]);
    command.assert().success();
    for page in ["marks/index.html", "marks/feedback/alice.html"].map(|page| read(&desk, page)) {
        assert!(page.contains("diagonal") && page.contains(r#"<pre class="board">"#));
    }
}
