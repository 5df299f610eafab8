#![no_main]

pack_fuzz::target!(bulk);
