//! The `tables` of a pack, which say how Unreal's tables are read.

use panoply::{AbilitySystem, Content};

use crate::support::*;

const CURVES: &str = "Name,1,2,4\nMaxHealth,10,20,100";
const BASES: &str = "Name,BaseValue\nHealth.MaxHealth,250\nMove.Speed,4";

#[test]
fn two_classes_can_have_rows_of_one_name() {
    let tables = r#"
        [tables]
        "Knight.csv" = { prefix = "Knight", interpolation = "constant" }
        '..\casters\mage.TSV' = { prefix = "Mage", interpolation = "cubic" }
        "Rogue.json".prefix = "Rogue"
    "#;
    let folder = folder(&[
        ("casters/Mage.tsv", &*CURVES.replace(',', "\t")),
        ("fighters/Knight.csv", CURVES),
        ("fighters/pack.toml", tables),
        ("other/Knight.csv", CURVES),
        ("other/Rogue.json", r#"[{ "Name": "MaxHealth", "1": 0, "2": 1 }]"#),
    ]);
    let at = |curve| curve_at(Content::builder().path(folder.path()).clone(), curve, &[1.5])[0];
    let curves = ["Knight.MaxHealth", "Mage.MaxHealth", "Rogue.MaxHealth", "MaxHealth"];
    assert_eq!(curves.map(at), [10.0, 11.25, 0.5, 15.0]);
}

#[test]
fn a_builder_finds_a_table_among_its_other_sources() {
    let mut pack = Content::builder();
    pack.file("data/Knight.csv", CURVES.as_bytes())
        .found_file("a.json", *br#"{ "tables": { "Knight.csv": { "prefix": "Knight" } } }"#)
        .found_file("database.json", *br#"{ "tables": { "players": { "rows": 3 } } }"#);
    assert_eq!(curve_at(pack, "Knight.MaxHealth", &[4.0]), [100.0]);
}

#[test]
fn an_attribute_table_can_hold_the_bases_of_one_archetype() {
    let pack = r#"
        tables = { "Knight.csv".actor = "Knight", "Mage.csv".actor = "mage" }
        actors.knight.attribute_sets = ["Health", "Move"]
        actors.mage = { attribute_sets = ["Health", "Move"], attributes.MaxHealth = 5 }
        actors.peasant.attribute_sets = ["Health", "Move"]
    "#;
    let mage = "Name,BaseValue\nHealth.MaxHealth,60\nSpeed,3";
    let content = load(&[("Knight.csv", BASES), ("Mage.csv", mage), ("z.toml", pack)]).unwrap();
    let warning = "2: -: this row replaces the base that `mage` has in `attributes`";
    assert_eq!(brief(content.warnings()), [warning]);

    let mut system = AbilitySystem::new(content.catalog().abilities().clone());
    let bases = |archetype| {
        let actor = system.spawn(archetype, &mut ()).unwrap();
        ["MaxHealth", "Speed"].map(|name| system.attribute(actor, name).unwrap())
    };
    assert_eq!(["knight", "mage", "peasant"].map(bases), [[250.0, 4.0], [60.0, 3.0], [100.0, 0.0]]);
}

#[test]
fn a_mistake_in_the_table_of_an_archetype_is_told_at_its_row() {
    let pack = "tables.'a.csv'.actor = 'hero'\nactors.hero.attribute_sets = ['Health']";
    let table = "Name,BaseValue\nHealth.Helth,1\nMove.Speed,2\nHealth.Health,500";
    let found = mistakes(load(&[("a.csv", table), ("a.toml", pack)]));
    assert!(found[0].starts_with("2:") && found[0].contains("did you mean `Health`?"), "{found:?}");
    assert!(found[1].starts_with("3:") && found[1].contains("no attribute `Move.Speed`"));
    assert!(found[2].starts_with("4:") && found[2].contains("is clamped"), "{found:?}");
}

#[test]
fn a_row_that_is_defined_twice_points_to_tables() {
    for (table, key) in [(CURVES, "prefix"), (BASES, "actor")] {
        let found = mistakes(load(&[("Knight.csv", table), ("Mage.csv", table)]));
        let advice = format!(r#"tables = {{ "Mage.csv" = {{ {key} = "Mage" }} }}"#);
        assert!(found[0].contains("defined twice") && found[0].contains(&advice), "{found:?}");
    }
}

#[test]
fn each_mistake_in_tables_is_named() {
    for (entry, cause) in [
        ("'Kinght.csv' = {}", r#"has no file `Kinght.csv` (did you mean "knight.csv"?)"#),
        ("'twin.csv' = {}", "more than one file `twin.csv`"),
        ("'knight.csv'.prefx = 'A'", "did you mean `prefix`?"),
        ("'knight.csv'.interpolation = 'cubical'", "did you mean `cubic`?"),
        ("'knight.csv'.actor = 'hero'", "is a curve table, which has no `actor`"),
        ("'bases.csv'.prefix = 'A'", "is an attribute table, which has no `prefix`"),
        ("'bases.csv'.actor = 'heroe'", "there is no actor `heroe` (did you mean `hero`?)"),
        ("'pack.toml' = {}", "is not a curve table"),
        ("'knight.csv' = {}\n'./knight.csv' = {}", "defined twice"),
        ("'knight.csv' = 'A'", "expected a table"),
    ] {
        let found = mistakes(load(&[
            ("a/twin.csv", "Name,1\nA,1"),
            ("b/twin.csv", "Name,1\nB,1"),
            ("bases.csv", BASES),
            ("knight.csv", CURVES),
            ("pack.toml", &format!("actors.hero = {{}}\n[tables]\n{entry}")),
        ]));
        assert!(found.len() == 1 && found[0].contains(cause), "{entry}: {found:?}");
    }
}
