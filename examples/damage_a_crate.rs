//! Scenery needs no ability system. Its health follows the same rules as an actor's.

use panoply::HealthPools;

fn main() {
    let mut supply_crate = HealthPools::new(40.0).with_shield(10.0);
    let mut blows = 0;
    while let Some(damage) = supply_crate.damage(15.0) {
        blows += 1;
        println!("shield -{}, health -{}", damage.shield_lost, damage.health_lost);
        if damage.depleted {
            println!("it bursts open");
        }
    }
    assert_eq!((blows, supply_crate.heal(100.0)), (4, 0.0));
}
