//! Sources, definitions built in Rust, and the game's own types.

use std::collections::BTreeMap;

use panoply::content::{NamedFragments, RedirectKind};
use panoply::{Content, EffectDef, ItemDef, ItemDefinition};
use serde::Deserialize;

use crate::support::{PACK_JSON, PACK_TOML, attributes_of_hero, brief, item_names, mistakes};

fn item<'a>(content: &'a Content, name: &str) -> &'a ItemDefinition {
    content.catalog().inventory().items().find(name).unwrap().1
}

#[test]
fn content_can_be_shared_between_threads() {
    fn is_shareable<T: Clone + Send + Sync + 'static>() {}
    is_shareable::<Content>();
    is_shareable::<panoply::Realm>();
    is_shareable::<panoply::ContentBuilder>();
    is_shareable::<panoply::ContentError>();
}

#[test]
fn every_table_reads_from_toml_and_from_json() {
    let from_json = Content::builder().json("pack.json", PACK_JSON).build();
    for content in [Content::from_toml(PACK_TOML).unwrap(), from_json.unwrap()] {
        assert_eq!(brief(content.warnings()), [""; 0]);
        assert_eq!(item_names(&content), ["épée", "helm"]);
        assert_eq!(item(&content, "ÉPÉE").weight(), 3.25);
    }
}

#[test]
fn definitions_and_attributes_keep_the_order_of_the_file() {
    let pack =
        "items = { z = {}, a = {}, m = {} }\nattribute_sets.Body = { Wits = 1, Agility = 2 }";
    let content = Content::from_toml(pack).unwrap();
    assert_eq!(item_names(&content), ["z", "a", "m"]);

    let abilities = content.catalog().abilities();
    let (_, body) = abilities.attribute_sets().find("Body").unwrap();
    let names: Vec<_> =
        body.attributes().iter().map(|&a| abilities.attributes()[a].name()).collect();
    assert_eq!(names, ["Wits", "Agility"]);
}

#[test]
fn keys_and_choices_ignore_letter_case_while_names_keep_theirs() {
    let content = Content::from_toml(
        r#"
        [Attribute_Sets.Magic]
        Mana = { BASE = 5, Replicate = "OWNER" }
        [EFFECTS.Focus]
        Duration = "Infinite"
        Modifiers = [{ Attribute = "mana", Op = "Multiply_Compound", Value = { Formula = "2" } }]
        [Items.Wand]
        Grants = [{ Effect = "focus" }]
        [items.Staff]
        [actors.Hero]
        attribute_sets = ["magic"]
        effects = ["FOCUS"]
        "#,
    )
    .unwrap();
    assert_eq!(item_names(&content), ["Wand", "Staff"]);
    assert_eq!(attributes_of_hero(&content, &["Mana"]), [10.0]);
}

#[test]
fn a_whole_number_may_be_written_with_a_fraction_of_zero() {
    let content = Content::from_toml("items.coin.max_stack = 50.0").unwrap();
    assert_eq!(item(&content, "coin").max_stack(), 50);
}

#[test]
fn files_and_rust_can_name_each_others_definitions() {
    let content = Content::builder()
        .toml("ring.toml", "items.ring.grants = [{ effect = 'glow' }]\n[containers.socket]\ntype = 'Socket'\nslots = 1")
        .effect("glow", EffectDef::infinite())
        .item("crown", ItemDef::new().holds("socket"))
        .build()
        .unwrap();
    assert_eq!(item_names(&content), ["crown", "ring"]);
}

#[test]
fn a_mistake_in_rust_has_a_key_path_and_no_file() {
    let error = Content::builder().item("sack", ItemDef::new().holds("bag")).build().unwrap_err();
    assert_eq!(error.diagnostics()[0].file(), None);
    assert!(error.to_string().contains("in items.sack.holds"), "{error}");
}

#[test]
fn a_clone_of_a_builder_takes_other_sources() {
    let mut game = Content::builder();
    game.item("coin", ItemDef::new());
    let first = game.clone().toml("a.toml", "items.axe = {}").build().unwrap();
    let second = game.clone().toml("b.toml", "items.bow = {}").build().unwrap();
    assert_eq!(item_names(&first), ["coin", "axe"]);
    assert_eq!(item_names(&second), ["coin", "bow"]);
}

#[test]
fn embedded_toml_counts_lines_from_where_it_starts() {
    let result = Content::builder().toml_at("a.scenario", 10, "\nitems.axe.weight = -1").build();
    assert_eq!(result.unwrap_err().diagnostics()[0].line(), Some(11));
}

#[test]
fn missing_code_is_an_error_unless_it_is_tolerated() {
    let mut builder = Content::builder();
    builder.toml("pack.toml", "abilities.dash.behavior = 'dash'");
    assert!(builder.build().is_err());
    assert_eq!(builder.tolerate_missing_code().build().unwrap().warnings().len(), 1);
}

#[test]
fn tags_declared_in_rust_and_in_files_add_up() {
    let pack = "declared_tags = ['Item.Axe']\nitems.axe.tags = ['Item.Axe', 'Metal', 'Wood']";
    let result = Content::builder().declare_tags(["Metal"]).toml("pack.toml", pack).build();
    assert_eq!(mistakes(result), ["2: items.axe.tags[2]: the tag `Wood` is not declared"]);
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Shop {
    base_price: u32,
    rarity: Rarity,
    #[serde(default)]
    by_level: BTreeMap<u8, f32>,
}

#[derive(Debug, PartialEq, Deserialize)]
enum Rarity {
    Common,
    Unique { owner: String },
}

#[test]
fn a_registered_fragment_has_its_type_and_any_other_stays_readable_by_name() {
    let pack = r#"
        [items.axe.fragments]
        Shop = { basePrice = 3, rarity = { Unique = { owner = "Ash" } }, byLevel = { 2 = 0.5 } }
        keys = { a = 1, A = 2 }
        "#;
    let content = Content::builder().fragment::<Shop>("shop").toml("pack", pack).build().unwrap();
    let fragments = item(&content, "axe").fragments();
    let rarity = Rarity::Unique { owner: "Ash".into() };
    assert_eq!(fragments.get(), Some(&Shop { base_price: 3, rarity, by_level: [(2, 0.5)].into() }));

    let named = fragments.get::<NamedFragments>().unwrap();
    assert!(named.get("shop").is_none());
    assert_eq!(named.get("KEYS").unwrap().get::<BTreeMap<String, u8>>().unwrap().len(), 2);
}

#[test]
fn mistakes_in_a_registered_fragment_are_reported_like_any_other() {
    let pack = "[effects.glow.fragments.shop]\nbasePrice = -3\nrarity = 'Comon'\nbyLevle = {}";
    assert_eq!(
        mistakes(Content::builder().fragment::<Shop>("shop").toml("pack", pack).build()),
        [
            "2: effects.glow.fragments.shop.basePrice: found -3, but expected a whole number from 0 to 4294967295",
            "3: effects.glow.fragments.shop.rarity: `Comon` is not one of the choices here (did you mean `Common`?)",
            "4: effects.glow.fragments.shop.byLevle: there is no key `byLevle` here (did you mean `byLevel`?)",
        ]
    );
}

#[test]
fn a_circle_of_redirects_is_an_error() {
    let pack = "[redirects.items]\nstick = 'axe'\naxe = 'bow'\nbow = 'axe'";
    assert_eq!(
        mistakes(Content::from_toml(pack)),
        ["3: redirects.items.axe: redirects go in a circle: `axe` to `bow` to `axe`"]
    );
}

#[test]
fn a_name_cannot_be_redirected_one_way_in_rust_and_another_in_a_file() {
    let result = Content::builder()
        .redirect(RedirectKind::Item, "stick", "axe")
        .toml("pack", "items = { axe = {}, bow = {} }\nredirects.items.stick = 'bow'")
        .build();
    assert_eq!(
        mistakes(result),
        ["2: redirects.items.stick: `stick` is redirected to both `axe` and `bow`"]
    );
}

#[test]
fn a_redirect_to_nothing_known_is_a_warning() {
    let content = Content::from_toml("redirects.effects = { a = 'b', b = 'c' }").unwrap();
    assert_eq!(
        brief(content.warnings()),
        ["1: redirects.effects.b: this leads to `c`, which is none of the effects"]
    );
}

#[test]
fn files_that_the_game_has_read_are_decoded_and_checked_like_those_on_disk() {
    let utf16 = "\u{feff}items.epee.name = 'Épée'".encode_utf16().flat_map(u16::to_le_bytes);
    let other_tool = br#"{ "tabSize": 4 }"#;
    let mut builder = Content::builder();
    builder.file("gear.toml", Vec::from_iter(utf16)).found_file("editor.json", *other_tool);
    let content = builder.build().unwrap();
    assert_eq!(
        content.catalog().inventory().items().find("epee").unwrap().1.display_name(),
        "Épée"
    );

    let error = builder.file("named.json", *other_tool).file("notes.txt", []).build().unwrap_err();
    let files: Vec<_> = error.diagnostics().iter().filter_map(|it| it.file()).collect();
    assert_eq!(files, ["named.json", "notes.txt"]);
}

#[test]
fn a_pack_file_has_a_format_and_is_not_hidden() {
    let paths = ["a.toml", "sub/b.CSV", "icon.png", ".a.toml", ".git/a.json", "~$b.csv"];
    assert_eq!(paths.map(panoply::content::is_pack_file), [true, true, false, false, false, false]);
}
