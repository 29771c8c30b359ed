//! Unreal's curve tables, attribute tables and tag lists.

use panoply::Content;

use crate::support::*;

fn assert_has_the_sample_curves(name: &str, text: &str) {
    let folder = folder(&[(name, text)]);
    let at =
        |curve| curve_at(Content::builder().path(folder.path()).clone(), curve, &[1.0, 2.0, 4.0]);
    assert_eq!(at("Épée.Damage"), [10.0, 12.5, 1250.0], "{text}");
    assert_eq!(at("Bow.Damage"), [0.5, -1.25, 8.0], "{text}");
    assert_eq!(at("Flat"), [7.0, 7.0, 7.0], "{text}");
}

#[test]
fn a_curve_table_reads_from_csv_and_from_json() {
    assert_has_the_sample_curves("curves.csv", CURVES_CSV);
    assert_has_the_sample_curves("curves.json", CURVES_JSON);
}

#[test]
fn a_table_reads_the_same_however_a_spreadsheet_saved_it() {
    let european = CURVES_CSV.replace(',', ";").replace(".5", ",5").replace(".25", ",25");
    for text in [
        european.replace("1250", "1.250"),
        format!("sep=;\r\n{european}"),
        CURVES_CSV.replace(',', "\t"),
        CURVES_CSV.replace(',', " , "),
        CURVES_CSV.replace("1250", "\"1,250\""),
        CURVES_CSV.replace("---", ""),
        CURVES_CSV.replace('\n', ",,\r\n,,,,,\r\n\r\n"),
        CURVES_CSV.lines().map(|line| format!(",{line}\n")).collect(),
        format!("Damage by level,,,\nBy Ash, in May\n\n{CURVES_CSV}"),
    ] {
        assert_has_the_sample_curves("curves.csv", &text);
    }
}

#[test]
fn a_curve_runs_straight_across_an_empty_cell() {
    let folder = folder(&[("curves.csv", "Name,1,2,3\nBow,10,,30")]);
    assert_eq!(curve_at(Content::builder().path(folder.path()).clone(), "Bow", &[2.0]), [20.0]);
}

#[test]
fn a_faulty_header_is_not_taken_for_a_title() {
    let found = mistakes(load(&[("curves.csv", "Name,Low,High\nAxe,1,2\nBow,3,4")]));
    assert!(found[0].starts_with("1: -: the heading `Low` is not a level"), "{found:?}");
}

#[test]
fn a_decimal_comma_that_splits_a_cell_is_named_as_the_cause() {
    let found = mistakes(load(&[("curves.csv", "Name,1,2\nAxe,1,5,2,5\nBow,3,5,4")]));
    assert!(
        found[0].starts_with("2: -: `Axe` has `2` in a column with no heading (a decimal comma")
    );
    assert_eq!(found.len(), 1);
}

#[test]
fn a_table_without_rows_gives_a_warning() {
    for table in ["", "Name,BaseValue\n"] {
        let content = load(&[("a.csv", table)]).unwrap();
        assert_eq!(brief(content.warnings()), ["0: -: this table has no rows"]);
    }
}

#[test]
fn mistakes_in_a_table_show_their_cells() {
    let table = "Name;1;2\r\n\r\n\"Axe\";1.250;lots\r\nBow;1;2\r\nAXE;1\r\nClub.Damage";
    let folder = folder(&[("curves.csv", table)]);
    let report = Content::load(folder.path()).unwrap_err().to_string();
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    insta::assert_snapshot!(report.replace(&prefix, ""));
}

#[test]
fn an_attribute_table_sets_built_in_defaults_and_defines_the_rest() {
    let hero = ("hero.toml", "actors.hero.attribute_sets = ['Health', 'Movement']");
    for table in [("a.csv", ATTRIBUTES_CSV), ("a.json", ATTRIBUTES_JSON)] {
        let content = load(&[table, hero]).unwrap();
        let values = attributes_of_hero(&content, &["MaxHealth", "Health", "Speed"]);
        assert_eq!(values, [250.0, 200.0, 4.5]);
    }
}

#[test]
fn a_default_leaves_the_bounds_of_an_attribute_defined_in_a_later_file() {
    let table = ("a.csv", "Name,Base Value\nmagic.mana,80");
    let pack = "attribute_sets.Magic.Mana = { base = 1, max = 50 }\nactors.hero.attribute_sets = ['Magic']";
    let content = load(&[table, ("z.toml", pack)]).unwrap();
    assert_eq!(attributes_of_hero(&content, &["Mana"]), [50.0]);
}

#[test]
fn mistakes_in_an_attribute_table_name_their_rows() {
    let table = "Name,BaseValue\nArmor,1\nA.B,1\nA.B,2\nA.C\nHealth.IncomingDamage,5";
    assert_eq!(
        mistakes(load(&[("a.csv", table)])),
        [
            "2: Armor: the row `Armor` names no set (name it `Set.Attribute`, such as `Combat.Armor`)",
            "4: A.B: the row `A.B` is defined twice (to give each class a table of its own, \
             write in the pack: tables = { \"a.csv\" = { actor = \"a\" } })",
            "5: A.C: this row has no `BaseValue`",
            "6: attribute_sets.Health.IncomingDamage: a meta attribute always has a base of 0",
        ]
    );
}

#[test]
fn a_tag_list_declares_its_tags_and_no_others() {
    let pack =
        "items.axe.tags = ['State.Stunned', 'State.Brûlé', 'State.Cut', 'State.Removed', 'Decoy']";
    let error = load(&[("tags.ini", TAGS_INI), ("pack.toml", pack)]).unwrap_err();
    let paths: Vec<_> = error.diagnostics().iter().filter_map(|d| d.key_path()).collect();
    assert_eq!(paths, ["items.axe.tags[2]", "items.axe.tags[3]", "items.axe.tags[4]"]);
}

#[test]
fn two_tag_lists_may_repeat_each_other_but_not_disagree() {
    assert!(load(&[("a.ini", TAGS_INI), ("b.ini", TAGS_INI)]).unwrap().warnings().is_empty());
    let other = "GameplayTagRedirects=(OldTagName=State.Dazed, NewTagName=State.Brûlé)";
    assert_eq!(
        mistakes(load(&[("a.ini", TAGS_INI), ("b.ini", other)])),
        ["1: redirects.tags.State.Dazed: the redirect of `State.Dazed` is defined twice"]
    );
}

#[test]
fn a_broken_line_of_a_tag_list_is_reported() {
    let list =
        "+GameplayTagList=(Tag=\"A)\n+GameplayTagList=(Tog=\"A\")\n+GameplayTagList=(Tag=\"A..B\")";
    let found = mistakes(load(&[("tags.ini", list)]));
    assert!(found[0].starts_with("1: -: this is not a list of fields"), "{found:?}");
    assert_eq!(found[1], "2: -: this has no `Tag`");
    assert!(found[2].starts_with("3: declared_tags[0]: `A..B` is not a tag"), "{found:?}");
}

#[test]
fn a_tag_list_takes_back_only_what_it_has_added() {
    let list = "+GameplayTagList=(Tag=A)\n!GameplayTagList=ClearArray\n\
                +GameplayTagList=(Tag=B)\n+GameplayTagList=(Tag=C,DevComment=\"old\")\n\
                -GameplayTagList=(Tag=c)\n-GameplayTagList=(Tag=D)\n\
                +GameplayTagRedirects=(OldTagName=E,NewTagName=B)\n\
                -GameplayTagRedirects=(OldTagName=E,NewTagName=B)";
    let pack = "declared_tags = ['D']\nitems.axe.tags = ['A', 'B', 'C', 'D', 'E']";
    let error = load(&[("a.toml", pack), ("tags.ini", list)]).unwrap_err();
    let paths: Vec<_> = error.diagnostics().iter().filter_map(|d| d.key_path()).collect();
    assert_eq!(paths, ["items.axe.tags[0]", "items.axe.tags[2]", "items.axe.tags[4]"]);
}

#[test]
fn content_may_name_a_tag_that_a_list_has_renamed() {
    let content =
        load(&[("a.toml", "items.axe.tags = ['State.Dazed']"), ("b.ini", TAGS_INI)]).unwrap();
    let catalog = content.catalog().inventory();
    let (_, axe) = catalog.items().find("axe").unwrap();
    assert_eq!(axe.tags().names(catalog.tags()), ["State.Stunned"]);
}
