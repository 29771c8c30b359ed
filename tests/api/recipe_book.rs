//! What a recipe book reads: the recipes, and what a workbench says of them.

use panoply::*;

use crate::support::*;

const PACK: &str = r#"
items.ingot.max_stack = 20
items.oak = { max_stack = 20, tags = ["Wood"] }
items.hammer = { tags = ["Tool.Hammer"], counters.Durability = 7 }
items.axe.tags = ["Weapon"]
items.steel_axe = {}
effects.bleed.modifiers = [{ attribute = "Health", value = -30 }]

[recipes.axe]
takes = [{ item = "ingot", units = 2 }, { tag = "Wood" }]
tools = [{ tag = "Tool.Hammer", wear.Durability = 2 }]
cost = { Health = "4 * target.Might", Might = 1 }
gives = ["axe"]

[recipes.temper]
on.any = ["Weapon"]
cost = "bleed"
changes = [{ counter = "Edge", add = 2, max = 5 }, { becomes = "steel_axe" }]
"#;

#[test]
fn a_recipe_tells_its_tools_its_cost_and_its_changes() {
    let game = Game::new(PACK);
    let catalog = game.realm.content().catalog();
    let (items, attributes) = (catalog.inventory(), catalog.abilities().attributes());
    let [axe, temper] = ["axe", "temper"].map(|it| catalog.recipes().find(it).unwrap().1);
    let [health, might] = ["Health", "Might"].map(|it| attributes.id(it).unwrap());
    let counter = |name| items.value_names().get(name).unwrap();

    let [hammer] = axe.tools() else { panic!("it has one tool") };
    assert_eq!(hammer.piles(), Piles::Tagged(items.tags().get("Tool.Hammer").unwrap()));
    assert_eq!(hammer.wear(), [(counter("Durability"), 2)]);
    assert_eq!(axe.cost(), [(health, None), (might, Some(1.0))]);
    assert_eq!(temper.cost(), [(health, Some(30.0))]);
    let becomes = ItemChange::Becomes(items.items().id("steel_axe").unwrap());
    assert_eq!(temper.changes(), [ItemChange::Add(counter("Edge"), 2, Some(5)), becomes]);

    let bench = game.realm.workbench(game.container("bag")).unwrap();
    assert_eq!(bench.cost("axe").unwrap(), [(health, Some(40.0)), (might, Some(1.0))]);
}

#[test]
fn a_workbench_says_how_often_a_craft_would_succeed_and_what_is_lacking() {
    let mut game = Game::new(PACK);
    let bag = game.container("bag");
    let lacking = |game: &Game, times| {
        let shortages = game.realm.workbench(bag).unwrap().shortages("axe", times).unwrap();
        Vec::from_iter(shortages.iter().map(|it| (it.name.to_string(), it.units)))
    };
    let craftable = |game: &Game| {
        let times = game.realm.workbench(bag).unwrap().craftable("axe").unwrap();
        let succeeds = |times: u32| {
            game.realm.preview_deal(Craft::new(bag, "axe").times(times.into())).is_ok()
        };
        assert!((times == 0 || succeeds(times)) && !succeeds(times + 1));
        times
    };
    game.give("bag", NewItem::new("ingot").units(9));
    assert_eq!(craftable(&game), 0);
    let all = [("ingot", Some(1)), ("Wood", Some(5)), ("Tool.Hammer", None)];
    assert_eq!(lacking(&game, 5), all.map(|(name, units)| (name.to_owned(), units)));

    // The cost is the limit, then the hammer, and then the ingots.
    game.give("bag", NewItem::new("oak").units(9));
    game.give("bag", "hammer");
    assert_eq!((craftable(&game), lacking(&game, 3)), (2, vec![]));
    game.hero().set_base("Might", 5.0).unwrap();
    assert_eq!(craftable(&game), 3);
    game.give("bag", NewItem::new("hammer").counter("Durability", 100));
    assert_eq!(craftable(&game), 4);

    let bench = game.realm.workbench(bag).unwrap();
    assert!(bench.craftable("ax").unwrap_err().to_string().contains("`ax`"));
}
