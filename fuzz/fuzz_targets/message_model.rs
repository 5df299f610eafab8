#![no_main]

pack_fuzz::target!(message_model);
