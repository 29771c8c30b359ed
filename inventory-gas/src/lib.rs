//! Items that grant effects, abilities and attribute sets while they sit somewhere.
