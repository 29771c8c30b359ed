//! Definitions in CSV and TSV.

use panoply::__private::{keep_listing, listing_of};
use panoply::content::NamedFragments;
use panoply::{Content, ContentError};
use serde_json::{Value, json};

use crate::support::{curve_at, item_names};

pub(crate) const RULES: &str = r#"
    attribute_sets.Combat = { Armor = 0 }
    items.sword = { abstract = true, tags = ["Item.Weapon"], weight = 2, stats.Speed = 1 }
"#;

/// What every way of saving the table of swords must give.
pub(crate) const SWORDS: &str = r#"
    [items.iron_sword]
    extends = "sword"
    name = "Épée, of iron"
    weight = 3.5
    tags = ["Item.Iron", "Item.Blade"]
    size = [1, 3]
    rotates = true
    stats = { Damage = 1200, Crit = 0.125 }
    bonuses.Armor = 1

    [items.ghost_blade]
    extends = "sword"
    name = "007"
    rotates = false
    stats = { Damage = "2 * item.Speed", Crit = 0.1 }
"#;

const CSV: &str = "\
item,extends,name,weight,tags,size,rotates,stats.Damage,stats.Crit,bonuses.Armor,Notes
iron_sword,sword,\"Épée, of iron\",3.5,\"Item.Iron, Item.Blade\",1x3,TRUE,1200,0.125,1,too strong?
ghost_blade,sword,007,,,,FALSE,2 * item.Speed,0.1,,
";

pub(crate) fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Content, ContentError> {
    keep_listing(&mut Content::builder()).toml("rules", RULES).file(name, bytes.as_ref()).build()
}

/// All that a pack defines. As in a pack, 3 is 3.0 and keys ignore letter case.
pub(crate) fn defined(content: Result<Content, ContentError>) -> Value {
    fn level(value: Value) -> Value {
        match value {
            Value::Number(number) => json!(number.as_f64()),
            Value::Array(list) => list.into_iter().map(level).collect(),
            Value::Object(map) => {
                map.into_iter().map(|(k, v)| (k.to_lowercase(), level(v))).collect()
            }
            other => other,
        }
    }
    level(serde_json::to_value(listing_of(&content.unwrap())).unwrap())
}

/// Each as `cell: message`.
pub(crate) fn faults(result: Result<Content, ContentError>) -> Vec<String> {
    let error = result.unwrap_err();
    let faults = error.diagnostics().iter();
    faults.map(|it| format!("{}: {}", it.cell().unwrap_or("-"), it.message())).collect()
}

#[test]
fn a_table_gives_the_same_items_however_it_was_saved() {
    let german = "Swords;;\r\nItem\r\n\r\n\
        #;STATS.CRIT;Rotates;Size;Tags;Weight;Name;Extends;ITEM;stats.damage;Bonuses.Armor;Comment\r\n\
        1;12,5 %;x;1 X 3;\"Item.Iron; Item.Blade\";3,5;Épée, of iron;sword;iron_sword;1.200;1;#REF!\r\n\
        ;;;;;;;;;;;\r\n\
        ;# the rest\r\n\
        2;10%;no;;;;007;sword;ghost_blade;2 * item.Speed\r\n\
        3;junk;;;;;;;#cut\r\n";
    let tabs = "\titem\textends\tname\tweight\ttags\tsize\trotates\tstats\tbonuses.Armor\n\
        \t iron_sword \tsword\tÉpée, of iron\t3,5\tItem.Iron Item.Blade\t[1, 3]\tYes\t\
        { Damage = 1200, Crit = 0.125 }\t1\n\
        \titem\textends\tname\tweight\ttags\tsize\trotates\tstats\tbonuses.Armor\n\
        \tghost_blade\tsword\t007\t\t\t\tfalse\t{ Damage = \"2 * item.Speed\", Crit = 0.1 }\n";
    let utf16 = format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 5] =
        [CSV.into(), format!("\u{feff}sep=,\n{CSV}").into(), german.into(), tabs.into(), utf16];
    for bytes in saved {
        assert_eq!(defined(read("a.csv", bytes)), defined(read("a.toml", SWORDS)));
    }
}

#[test]
fn each_cell_is_read_as_its_key_asks() {
    for (csv, toml) in [
        (
            "effect,duration,modifiers.2.attribute,modifiers.2.value,Modifiers.1.Attribute,\
             modifiers.1.value,modifiers.1.op\nhex,4,Armor,-5%,Armor,2,override\nhalf,4,Armor,1",
            "effects.hex = { duration = 4, modifiers = [\
               { attribute = 'Armor', value = 2, op = 'override' }, { attribute = 'Armor', value = -0.05 }] }
             effects.half = { duration = 4, modifiers = [{ attribute = 'Armor', value = 1 }] }",
        ),
        (
            "affix;levels;rolls.A;rolls.B;on.all\nkeen;5,100;3 9;4;Item.Weapon",
            "affixes.keen = { levels = [5, 100], rolls = { A = [3, 9], B = 4 }, on.all = ['Item.Weapon'] }",
        ),
        (
            "item,name,description,bonuses.\"Combat.Armor\"\n\
             a,[WIP] Axe,\"\"\"Ouch\"\"\",'-level\nb,TRUE,\"two\r\nlines\"\nc,1.50,2024-01-05",
            "items.a = { name = '[WIP] Axe', description = '\"Ouch\"', bonuses.'Combat.Armor' = '-level' }
             items.b = { name = 'TRUE', description = \"two\\nlines\" }
             items.c = { name = '1.50', description = '2024-01-05' }",
        ),
        (
            "item,abstract,extends,tags\nitem,x,,A\nb,,sword item,B",
            "items.b = { tags = ['Item.Weapon', 'A', 'B'], weight = 2, stats.Speed = 1 }",
        ),
        ("item,tags,notes\na,A,sharp", "items.a.tags = ['A']"),
        ("item,tags.1,tags.2\na,A,B", "items.a.tags = ['A', 'B']"),
        ("Item\n1001\n1002", "items = { 1001 = {}, 1002 = {} }"),
    ] {
        assert_eq!(defined(read("a.csv", csv)), defined(read("a.toml", toml)), "{csv}");
    }
}

#[test]
fn fragments_keep_their_case_and_are_what_they_look_like() {
    let csv = "item,Fragments.ui.Size,fragments.ui.size,fragments.ui.on,fragments.ui.word\na,3,1.5,TRUE,yes";
    let content = read("a.csv", csv).unwrap();
    let (_, item) = content.catalog().inventory().items().find("a").unwrap();
    let data = item.fragments().get::<NamedFragments>().unwrap().get("ui").unwrap();
    let expected = json!({ "Size": 3, "size": 1.5, "on": true, "word": "yes" });
    assert_eq!(data.get::<Value>().unwrap(), expected);
}

#[test]
fn unreals_tables_stay_unreals_whatever_they_call_item() {
    for csv in [
        "Item,1,5,Notes\nsword,10,18,sharp",
        "Item\n,1,5\nsword,10,18",
        "Curve,1,5\nItem,1,2\nsword,10,18",
        "Ability,Slash\nName,1,5\nsword,10,18",
    ] {
        let mut pack = Content::builder();
        pack.file("a.csv", csv.as_bytes());
        assert_eq!(curve_at(pack, "sword", &[3.0]), [14.0], "{csv}");
    }
    for csv in [
        "Item,BaseValue\nCombat.Armor,3",
        "Tag,DevComment\nItem,all\nItem.Weapon,",
        "Tag\nItem\nItem.Weapon",
    ] {
        assert_eq!(item_names(&read("a.csv", csv).unwrap()), [""; 0], "{csv}");
    }
}

#[test]
fn each_mistake_is_reported_once_at_its_cell() {
    for (csv, expected) in [
        ("item,wieght\na,1\nb,2", "B1: there is no key `wieght` here"),
        ("item,weight,colour\na,1,", "C1: there is no key `colour` here"),
        ("effect,modifiers.1.atribute\na,", "B1: there is no key `atribute` here"),
        ("item,weight,WEIGHT\na,1,", "C1: the column `WEIGHT` is repeated"),
        ("item,effect\na,b", "B1: this table has two key columns, `item` and `effect`"),
        ("item,tags.0\na,A", "B1: the entries of a list count from 1"),
        ("weight,item,name\n1,,Axe", "B2: this row has no key under `item`"),
        ("item,name\n#REF!,Axe", "A2: this cell has the error `#REF!`"),
        ("item,name\na,#N/A", "B2: this cell has the error `#N/A`"),
        ("item,stats.Age\na,2024-01-05", "B2: `2024-01-05` is a date"),
        ("item,stats.Luck\na,(3)", "B2: `(3)` may mean a negative number"),
        ("item,rotates\na,maybe", "B2: `maybe` is not one of TRUE, yes, x, FALSE and no"),
        ("item,name\na,Axe,sharp", "C2: `sharp` is in a column with no heading"),
        ("item,weight,Notes\na,1,5,", "B2: this row is longer than the header, so `1,5`"),
        ("item;weight\na;1.250", "B2: `1.250` could have a fraction, or be thousands"),
        ("item,tags\na,[1", "B2: this cell starts like a TOML value, but is not one"),
        ("item,stats,stats.A\na,{ B = 1 },2", "B2: another cell of this row gives a part"),
        ("item\na\nA", "A3: the item `A` is defined twice"),
        ("item,extends\na,swrod", "B2: there is no item `swrod` to extend"),
        ("item,extends,bonuses.Armr\na,sword,1", "C2: there is no attribute `Armr`"),
        ("Swords\n\nitem,name,weight\na,\"x\ny\",1\n\nb,,heavy", "C6: found the text \"heavy\""),
    ] {
        let faults = faults(read("a.csv", csv));
        assert!(matches!(&faults[..], [only] if only.starts_with(expected)), "{csv}: {faults:?}");
    }
}

#[test]
fn a_mistake_in_a_csv_has_its_line_and_column_too() {
    let error = read("a.csv", "item,weight\naxe,heavy").unwrap_err();
    let json = serde_json::to_value(&error.diagnostics()[0]).unwrap();
    let place = ["file", "line", "column", "sheet", "cell"].map(|key| json[key].clone());
    assert_eq!(json!(place), json!(["a.csv", 2, 5, null, "B2"]));
    assert!(error.to_string().contains("a.csv:2:5") && error.to_string().contains("cell B2"));
}

#[test]
fn a_row_of_totals_gets_a_warning() {
    let content = read("a.csv", "item,name,weight\naxe,Axe,2\nbow,Bow,1.5\nTotal,,3.5").unwrap();
    let [warning] = content.warnings() else { panic!("{:?}", content.warnings()) };
    assert!(warning.message().starts_with("`Total` is the sum"), "{warning}");
}
