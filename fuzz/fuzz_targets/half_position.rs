#![no_main]

pack_fuzz::target!(half_position);
