//! The plugin, with a server and several clients on a bad link.

mod budget;
mod faults;
mod foreign;
mod lifecycle;
mod messages;
mod network;
mod patches;
mod smoothing;
mod support;
mod visibility;
