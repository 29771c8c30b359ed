//! The files in `tests/scenarios/files`, and others of their kinds, however they are saved.

use std::fs;
use std::path::Path;

use panoply::{Content, ContentBuilder};

use crate::support::*;

fn case(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenarios/files");
    fs::read_to_string(folder.join(name)).unwrap().replace("\r\n", "\n")
}

fn pack(name: &str, bytes: impl AsRef<[u8]>) -> ContentBuilder {
    Content::builder().found_file(name, bytes.as_ref()).clone()
}

fn first_mistake(name: &str, text: &str) -> String {
    mistakes(pack(name, text).build()).remove(0)
}

/// A table that has no comma within a cell, as each kind of spreadsheet would save it.
fn saved_in_every_way(table: &str) -> Vec<(&'static str, Vec<u8>)> {
    let each_line = |edit: &dyn Fn(&str) -> String| table.lines().map(edit).collect::<String>();
    let mut european = table.replace(',', ";");
    (0..10).for_each(|n| european = european.replace(&format!(".{n}"), &format!(",{n}")));
    let tabs = table.replace(',', "\t").replace('\n', "\r\n");
    vec![
        ("a.csv", table.into()),
        ("a.csv", format!("\u{feff}{}", european.replace('\n', "\r\n")).into()),
        ("a.TSV", format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("a.tsv", format!("Balance, 2031\n\n{tabs}").into()),
        ("a.csv", each_line(&|line| format!("\"{}\"\n", line.replace(',', "\",\""))).into()),
        ("a.csv", each_line(&|line| format!(",{line},,\n,,,\n")).into()),
        ("a.csv", format!("Balance\nBuild,7\n# Ask before editing\n{table}// The end").into()),
    ]
}

#[test]
fn each_untidy_table_gives_the_curves_of_the_clean_one() {
    let cases = [
        "comment-row.csv",
        "section-rows.csv",
        "notes-column.csv",
        "title-with-a-number.csv",
        "levels-with-a-word.csv",
        "levels-down.csv",
    ];
    let rows = "Sword,10,12.5,1250\nBow,0.5,-1.25,8\nAxe,3,4,2000.75\n";
    let others = [
        format!("Version,3\nWeapon,1,5,10\n{rows}"),
        format!("Version,3\n,1,5,10\n{rows}"),
        format!("Weapons,v2,2031,3\nName,1,5,10\n{rows}"),
        format!(",Level,Level,Level\nName,1,5,10\n{rows}"),
        format!("Weapon,Lv_1,Lv. 5,L10\n{rows}"),
        format!("Waffe,Grad 1,Grad 5,Grad 10\n{rows}"),
        format!("Name,1,5,10\n#Club,1,2,3\nName,1,5,10\n{rows}"),
        "Name,Why,1,5,10,#Sum\nSword,big,10,12.5,1250,1\nBow,,0.5,-1.25,8,2\nAxe,,3,4,2000.75,3\n".into(),
        "1,5,10,Name\n10,12.5,1250,Sword\n0.5,-1.25,8,Bow\n3,4,2000.75,Axe\n".into(),
        "Sword,Level,Bow,Axe,Notes\n10,Level 1,0.5,3,easy\n# late\n12.5,Level 5,-1.25,4\n1250,Level 10,8,2000.75\n".into(),
    ];
    for table in cases.map(case).iter().chain(&others) {
        for (name, bytes) in saved_in_every_way(table) {
            let (pack, shown) = (pack(name, &bytes), String::from_utf8_lossy(&bytes));
            let content = pack.build().unwrap_or_else(|error| panic!("{shown}\n{error}"));
            assert_eq!(brief(content.warnings()), [""; 0], "{shown}");
            let at = |curve| curve_at(pack.clone(), curve, &[1.0, 5.0, 10.0]);
            let expected = [[10.0, 12.5, 1250.0], [0.5, -1.25, 8.0], [3.0, 4.0, 2000.75]];
            assert_eq!(["Sword", "Bow", "Axe"].map(at), expected, "{shown}");
            // No title, section or note has become a curve.
            let others = "[curves]\nName.keys = [[0, 0]]\nMelee.keys = [[0, 0]]\n'#Club'.keys = [[0, 0]]\nNotes.keys = [[0, 0]]";
            pack.clone().toml("others.toml", others).build().unwrap();
        }
    }
}

#[test]
fn a_header_may_start_like_a_comment() {
    assert_eq!(curve_at(pack("a.csv", "#,1,5\nAxe,2,6"), "Axe", &[1.0, 5.0]), [2.0, 6.0]);
}

#[test]
fn tabs_and_percentages_are_read() {
    assert_eq!(curve_at(pack("tabs.tsv", case("tabs.tsv")), "Sword", &[5.0]), [12.5]);
    for (name, bytes) in saved_in_every_way(&case("percentages.csv")) {
        assert_eq!(curve_at(pack(name, bytes), "Sword", &[1.0, 5.0, 10.0]), [0.1, 0.125, 0.5]);
    }
}

#[test]
fn the_names_of_an_attribute_table_may_be_in_any_column() {
    let numbered = "Id,Stat,Notes,Base Value\nBody\n1,Health.MaxHealth,a lot,2500\n2,Move.Speed,,4.5\n3,Move.Jump,,125%\n";
    for table in [&case("name-column-second.csv"), numbered] {
        for (name, bytes) in saved_in_every_way(table) {
            let hero = "actors.hero.attribute_sets = ['Health', 'Move']";
            let content = pack(name, bytes).toml("hero.toml", hero).build().unwrap();
            let values = attributes_of_hero(&content, &["MaxHealth", "Speed", "Jump"]);
            assert_eq!(values, [2500.0, 4.5, 1.25]);
        }
    }
}

#[test]
fn a_tag_table_declares_its_tags_and_no_others() {
    let exported = "---,Tag,DevComment\n0,State.Wet,5\n1,None,\n";
    let tables = [&case("tag-table.csv").replace('"', ""), exported, "Tag\nState.Wet\n"];
    let mut files: Vec<_> = tables.into_iter().flat_map(saved_in_every_way).collect();
    files.extend(["tag-table.csv", "tag-table.json"].map(|name| (name, case(name).into())));
    for (name, bytes) in files {
        let mut pack = pack(name, &bytes);
        let found = mistakes(pack.toml("a.toml", "items.a.tags = ['State.Wet', 'Row1']").build());
        let expected = ["1: items.a.tags[1]: the tag `Row1` is not declared"];
        assert_eq!(found, expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_row_of_totals_gets_a_warning_and_a_sum_by_chance_does_not() {
    let warnings = |name, bytes: &[u8]| brief(pack(name, bytes).build().unwrap().warnings());
    let table = case("total-row.csv");
    for (name, bytes) in saved_in_every_way(&table) {
        let found = warnings(name, &bytes);
        assert!(found.len() == 1 && found[0].contains("`Total` is the sum of the rows above it"));
    }
    assert_eq!(warnings("a.csv", table.replace("Total", "All").as_bytes()).len(), 1);
    assert_eq!(warnings("a.csv", b"Name,1,2\nA,1,2\nB,2,4\nC,3,6").len(), 0);
    assert_eq!(warnings("a.csv", b"Name,1,2\nA,1,2\nB,2,4\nTotal,7,7").len(), 0);
}

#[test]
fn a_table_that_lacks_its_header_gets_a_warning() {
    let content = pack("a.csv", "Sword,10,12.5,1250\nBow,0.5,-1.25,8").build().unwrap();
    assert!(content.warnings()[0].message().contains("read as the levels"));
}

#[test]
fn a_tag_that_a_list_would_pass_over_is_an_error_with_the_right_spelling() {
    let found = mistakes(pack("a.ini", case("bare-tags.ini")).build());
    assert!(found[0].contains(r#"+GameplayTagList=(Tag="State.Stunned")"#), "{found:?}");
    assert_eq!(found.len(), 2);
    for (list, start, meant) in [
        (&*case("misspelled-key.ini"), "2:", "`GameplayTagList`"),
        ("+Tags=(Tag=\"A\")", "1:", "`GameplayTagList`"),
        ("+GameplayTagList (Tag=\"A\")", "1:", "`GameplayTagList`"),
        ("+GameplayTagRedirect=(OldTagName=A,NewTagName=B)", "1:", "`GameplayTagRedirects`"),
    ] {
        let found = first_mistake("a.ini", list);
        assert!(found.starts_with(start) && found.contains(meant), "{found}");
    }
    let others = "+GameplayTagTableList=/Game/Tags\n[server]\nno-sound\n+Keys=(Tag=\"A\")";
    pack("a.ini", others).build().unwrap();
}

#[test]
fn a_table_adds_no_attribute_to_a_set_that_is_defined_elsewhere() {
    assert_eq!(
        first_mistake("a.csv", &case("misspelled-attribute.csv")),
        "2: Health.MaxHelth: the set `Health` has no attribute `MaxHelth` (did you mean `MaxHealth`?)"
    );
    let mut later = pack("a.csv", "Name,BaseValue\nMagic.Focus,3");
    let found = mistakes(later.toml("z.toml", "attribute_sets.Magic.Mana = 1").build());
    assert!(found[0].contains("a table adds no attribute"), "{found:?}");

    let content = pack("a.csv", "Name,BaseValue\nHelth.MaxHealth,3").build().unwrap();
    assert_eq!(content.warnings()[0].help(), Some("did you mean `Health.MaxHealth`?"));
}

#[test]
fn a_comma_that_splits_a_number_is_named_as_the_cause() {
    for table in [
        &case("unquoted-decimal-comma.csv"),
        "Name,BaseValue,MinValue,MaxValue\nMove.Speed,4,5",
        "Name,BaseValue,MinValue\nMove.Speed,4.5\nHealth.MaxHealth,2,500",
        "Name,1,5,Notes\nSword,10,12,5",
        "Info,0\nBleeding,0,05\nPeriod,0,5",
    ] {
        let found = first_mistake("a.csv", table);
        assert!(found.contains("decimal comma"), "{found}");
    }
    for table in
        ["Name,BaseValue,MinValue\nA.B,4,1\nA.C,4,", "Name,BaseValue,MinValue\nA.B,4,1\nA.C,4.5"]
    {
        pack("a.csv", table).build().unwrap();
    }
}

#[test]
fn curly_quotes_and_decimal_commas_are_named_in_a_pack() {
    let found = mistakes(pack("a.toml", case("curly-quotes.toml")).build());
    assert!(found[0].starts_with("2:") && found[0].contains("curly quotes"), "{found:?}");
    assert!(found[1].starts_with("3:") && found[1].contains("decimal comma"), "{found:?}");
    for (name, text, cause) in [
        ("a.toml", "items.a = { weight = 2,5 }", "write `2.5`"),
        ("a.toml", "items.a.name = \"Sword”", "curly quotes"),
        ("a.json", "{ “items”: {} }", "curly quotes"),
        ("a.json", r#"{ "items": { "a": { "weight": 2,5 } } }"#, "write `2.5`"),
        ("a.ini", "+GameplayTagList=(Tag=“A”)", "curly quotes"),
    ] {
        assert!(first_mistake(name, text).contains(cause), "{text}");
    }
    assert!(!first_mistake("a.toml", "items.a.name = \"The “Sword”\" x").contains("curly"));
}

#[test]
fn a_table_that_would_be_misread_is_refused_with_the_cause() {
    for (name, text, cause) in [
        ("a.csv", "1,5,10\n10,12.5,1250\n0.5,1,8", "have no names"),
        ("a.csv", ",1,5\n,10,12.5", "have no names"),
        ("a.csv", "Name,1,5\n10,12.5\n1,2", "have no names"),
        ("a.csv", "Name,1,5\nAxe,1,2\n,3,4", "has no name"),
        ("a.json", r#"[{ "1": 10, "5": 12.5 }]"#, "has no `Name`"),
        ("a.json", r#"[{ "Nmae": "Axe", "1": 10 }]"#, "has no `Name`"),
        ("a.csv", "Name,1,1O\nAxe,1,2", "`1O` is not a level"),
        ("a.csv", "Name,1,#REF!\nAxe,1,2", "`#REF!` is not a level"),
        ("a.csv", "BaseValue,Name\n#N/A,A.B", "`#N/A` is not a number"),
        ("a.csv", "Name,1,5\n,1,2\n,3,4", "have no names"),
        ("a.csv", "Gear,Level,Price\nAxe,1,10\nBow,5,12", "`Level` is not a level"),
        ("a.csv", "Name,Damage 1,Range 2\nAxe,1,2", "`Range 2` is not a level"),
        ("a.csv", "Name,1,5\nAxe,1,2\nName,2,3\nBow,1,2", "second header"),
        ("a.csv", "Name,1,Notes\nAxe,1,\"big\nBow,2,", "never closed"),
        ("a.csv", "Name,1,5\nKnight.MaxHealth,,", "at least one key"),
    ] {
        let found = first_mistake(name, text);
        assert!(found.contains(cause), "{text}\n{found}");
    }
}
