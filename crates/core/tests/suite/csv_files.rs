use crate::{files, run};
use whyjoin_core::diagnostic::{Place, Result};
use whyjoin_core::scenario::edit::declare_csv;

fn read(options: &str, text: &str) -> Result<Vec<String>> {
    let script = format!(
        "CREATE TABLE t (id INT, name STRING, day DATE) USING csv OPTIONS (path 't.csv'{options}); SELECT * FROM t"
    );
    run(&script, &files(&[("t.csv", text)]))
}

#[test]
fn a_file_as_people_save_it_gives_the_clean_rows() {
    let saved = [
        "id,name,day\n1,\"Ng, \"\"Al\"\"\",2026-03-01\n2,,2026-03-02\n",
        "id,name,day\r\n1,\"Ng, \\\"Al\\\"\",2026-03-01\r\n2,,2026-03-02",
        "id;name;day\r1;\"Ng, \"\"Al\"\"\";2026-03-01\r2;;2026-03-02\r",
        "id\tname\tday\n1\tNg, \"Al\"\t2026-03-01\n2\t\t2026-03-02\n",
        "Staff list\n\nid|name|day\n\n1|Ng, \"Al\"|2026-03-01\n||\n2||2026-03-02\n\n",
        " Day ,extra,ID,Name,,\n2026-03-01,x, 1 ,\"Ng, \"\"Al\"\"\",,\n2026-03-02,y,2,,,\n",
    ];
    for (text, options) in itertools::iproduct!(saved, ["", ", header 'true'"]) {
        assert_eq!(read(options, text).unwrap(), ["1|Ng, \"Al\"|2026-03-01", "2|null|2026-03-02"], "{text:?}");
    }
}

#[test]
fn stated_options_are_obeyed() {
    assert_eq!(
        read(", sep ':', nullValue 'NA', comment '#', header 'false'", "# note\n1:NA:NA\n").unwrap(),
        ["1|null|null"]
    );
    assert!(read(", sep ';', header 'true'", "id,name,day\n1,a,2026-03-01\n").is_err());
    assert!(read(", dateFormat 'dd/MM/yyyy'", "").unwrap_err().message.contains("`dateformat`"));
}

#[test]
fn a_broken_file_is_refused_with_its_line_and_column() {
    let broken = [
        ("1,a,2026-03-01\r\n\r\nx,b,2026-03-01", 4, Some(1), "`x` does not fit `id`, which is INT"),
        ("1.5,a,2026-03-01", 2, Some(1), "does not fit"),
        ("3000000000,a,2026-03-01", 2, Some(1), "does not fit"),
        ("1,\"two\nlines\",2026-03-01\n2,b,03/04/2026", 4, Some(3), "does not fit `day`"),
        ("1,a,2026-02-30", 2, Some(3), "does not fit"),
        ("1,a,2026-03-01\n2,b", 3, None, "2 cells, but 3"),
        ("1,a,2026-03-01\n2,b,c,2026-03-01\n3,a,2026-03-01", 3, None, "4 cells, but 3"),
        ("1,a,2026-03-01\n2,\"b,2026-03-01\n3,c,2026-03-01\n", 3, None, "never closes"),
        ("1,Zo\u{fffd},2026-03-01", 2, None, "not UTF-8"),
    ];
    for (rows, line, column, message) in broken {
        let error = read(", header 'true'", &format!("id,name,day\n{rows}")).unwrap_err();
        assert!(error.message.contains(message), "{rows:?}: {error}");
        assert_eq!(error.place, Some(Place::File { name: "t.csv".to_owned(), line, column }), "{rows:?}");
    }
    assert!(read(", header 'true'", "name,id,when\na,1,2026-03-01").unwrap_err().message.contains("no column `day`"));
}

#[test]
fn a_dropped_file_keeps_its_ids_and_says_how_to_read_it() {
    let text = "Zip code;card;n;order;ok;at\n007;12345678901234567890;1;1;true;2026-03-01\n10;1;5000000000;1.5;FALSE;2026-03-01 10:00:00\n";
    let script = declare_csv("SELECT * FROM my_file", "My file.csv", text).unwrap();
    let columns = "(`Zip code` STRING, card STRING, n BIGINT, `order` DOUBLE, ok BOOLEAN, at TIMESTAMP)";
    assert!(script.contains(columns) && script.contains("(path 'My file.csv', header 'true', sep ';')"), "{script}");
    assert_eq!(
        run(&script, &files(&[("My file.csv", text)])).unwrap()[0],
        "007|12345678901234567890|1|1.0|true|2026-03-01 00:00:00"
    );
}

#[test]
fn a_space_after_each_comma_and_a_whole_float_give_the_clean_rows() {
    let script =
        "CREATE TABLE t (id INT, city STRING) USING csv OPTIONS (path 't.csv', header 'true'); SELECT * FROM t";
    let rows = |text| crate::run(script, &crate::files(&[("t.csv", text)])).unwrap();
    assert_eq!(rows("id, city\n1.0, Oslo\n"), ["1|Oslo"]);
    assert_eq!(rows("id,city\n1, Oslo\n"), ["1| Oslo"]);
}
