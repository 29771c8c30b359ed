//! Panoply.
